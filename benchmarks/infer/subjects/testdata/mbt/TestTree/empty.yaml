version: 1
model: tree
steps:
  - {do: contains, with: {v: 1}}
  - {do: delete, with: {v: 1}}
