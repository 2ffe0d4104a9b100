version: 1
model: session
steps:
  - {do: connect}
  - {do: login, with: {user: 0, password: 0}}
  - {do: begin, with: {readOnly: false}}
  - {do: put, with: {key: a, v: 10}}
  - {do: commit}
  - {do: close}
  - {do: connect}
  - {do: login, with: {user: 1, password: 0}}
  - {do: get, with: {key: a}}
