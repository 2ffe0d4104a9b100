version: 1
model: session
steps:
  - {do: connect}
  - {do: close}
