version: 1
model: session
steps:
  - {do: connect}
  - {do: login, with: {user: 0, password: 0}}
  - {do: logout}
  - {do: login, with: {user: 1, password: 0}}
  - {do: close}
