version: 1
model: tree
steps:
  - {do: insert, with: {v: 4}}
  - {do: insert, with: {v: 6}}
  - {do: delete, with: {v: 5}}
