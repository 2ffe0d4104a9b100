version: 1
model: hashset
steps:
  - {do: add, with: {v: 0}}
