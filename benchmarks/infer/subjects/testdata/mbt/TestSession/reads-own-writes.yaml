version: 1
model: session
steps:
  - {do: connect}
  - {do: login, with: {user: 0, password: 0}}
  - {do: begin, with: {readOnly: false}}
  - {do: put, with: {key: c, v: 5}}
  - {do: get, with: {key: c}}
  - {do: put, with: {key: c, v: 6}}
  - {do: get, with: {key: c}}
  - {do: commit}
