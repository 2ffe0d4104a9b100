version: 1
model: session
steps:
  - {do: connect}
  - {do: login, with: {user: 0, password: 0}}
  - {do: begin, with: {readOnly: false}}
  - {do: put, with: {key: b, v: 42}}
  - {do: commit}
  - {do: begin, with: {readOnly: true}}
  - {do: get, with: {key: b}}
  - {do: commit}
