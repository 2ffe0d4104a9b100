version: 1
model: sortedlist
steps:
  - {do: at, with: {i: -1}}
