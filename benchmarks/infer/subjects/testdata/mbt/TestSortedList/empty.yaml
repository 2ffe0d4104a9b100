version: 1
model: sortedlist
steps:
  - {do: indexOf, with: {v: 1}}
  - {do: at, with: {i: 0}}
  - {do: remove, with: {v: 1}}
