version: 1
model: session
steps:
  - {do: connect}
  - {do: login, with: {user: 0, password: 1}}
  - {do: login, with: {user: 0, password: 0}}
