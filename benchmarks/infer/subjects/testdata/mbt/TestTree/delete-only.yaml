version: 1
model: tree
steps:
  - {do: insert, with: {v: 7}}
  - {do: delete, with: {v: 7}}
  - {do: contains, with: {v: 7}}
