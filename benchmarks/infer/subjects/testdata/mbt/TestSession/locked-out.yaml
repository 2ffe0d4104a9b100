version: 1
model: session
steps:
  - {do: connect}
  - {do: login, with: {user: 1, password: 1}}
  - {do: login, with: {user: 1, password: 2}}
  - {do: login, with: {user: 1, password: 1}}
  - {do: connect}
  - {do: login, with: {user: 1, password: 0}}
