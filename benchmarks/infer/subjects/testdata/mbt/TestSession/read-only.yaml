version: 1
model: session
steps:
  - {do: connect}
  - {do: login, with: {user: 1, password: 0}}
  - {do: begin, with: {readOnly: true}}
  - {do: get, with: {key: a}}
  - {do: put, with: {key: a, v: 1}}
  - {do: rollback}
