version: 1
model: tree
steps:
  - {do: insert, with: {v: 1}}
  - {do: insert, with: {v: 1}}
