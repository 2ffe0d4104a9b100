version: 1
model: session
steps:
  - {do: connect}
  - {do: login, with: {user: 0, password: 0}}
  - {do: begin, with: {readOnly: false}}
  - {do: put, with: {key: a, v: 1}}
  - {do: commit}
  - {do: begin, with: {readOnly: false}}
  - {do: put, with: {key: a, v: 2}}
  - {do: commit}
  - {do: get, with: {key: a}}
