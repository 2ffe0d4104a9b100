version: 1
model: sortedlist
steps:
  - {do: insert, with: {v: 2}}
  - {do: remove, with: {v: 1}}
