version: 1
model: sortedlist
steps:
  - {do: insert, with: {v: 7}}
  - {do: insert, with: {v: 8}}
  - {do: at, with: {i: 2}}
  - {do: at, with: {i: 5}}
