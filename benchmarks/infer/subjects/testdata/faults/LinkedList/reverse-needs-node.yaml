version: 1
model: linkedlist
steps:
  - {do: reverse}
