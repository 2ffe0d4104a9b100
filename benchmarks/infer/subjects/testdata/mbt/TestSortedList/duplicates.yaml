version: 1
model: sortedlist
steps:
  - {do: insert, with: {v: 4}}
  - {do: insert, with: {v: 4}}
  - {do: insert, with: {v: 2}}
  - {do: indexOf, with: {v: 4}}
  - {do: remove, with: {v: 4}}
  - {do: indexOf, with: {v: 4}}
