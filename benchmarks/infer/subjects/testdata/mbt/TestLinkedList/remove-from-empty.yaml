version: 1
model: linkedlist
steps:
  - {do: remove, with: {v: 1}}
