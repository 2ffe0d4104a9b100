version: 1
model: session
steps:
  - {do: connect}
  - {do: login, with: {user: 0, password: 0}}
  - {do: get, with: {key: a}}
  - {do: logout}
  - {do: close}
