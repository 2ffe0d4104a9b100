version: 1
model: session
steps:
  - {do: connect}
  - {do: login, with: {user: 1, password: 0}}
  - {do: begin, with: {readOnly: false}}
  - {do: commit}
