version: 1
model: sortedlist
steps:
  - {do: insert, with: {v: 5}}
  - {do: at, with: {i: 0}}
  - {do: indexOf, with: {v: 5}}
