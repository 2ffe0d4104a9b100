version: 1
model: sortedlist
steps:
  - {do: insert, with: {v: 2}}
  - {do: insert, with: {v: 6}}
  - {do: indexOf, with: {v: 4}}
  - {do: indexOf, with: {v: 9}}
