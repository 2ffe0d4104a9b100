version: 1
model: account
steps:
  - {do: undo}
