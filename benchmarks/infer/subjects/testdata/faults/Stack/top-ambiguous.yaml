version: 1
model: stack
steps:
  - {do: push, with: {v: -1}}
  - {do: top}
