version: 1
model: tree
steps:
  - {do: insert, with: {v: 5}}
  - {do: contains, with: {v: 5}}
  - {do: min}
