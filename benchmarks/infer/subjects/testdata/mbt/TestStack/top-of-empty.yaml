version: 1
model: stack
steps:
  - {do: top}
