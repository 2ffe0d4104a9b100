version: 1
model: sortedlist
steps:
  - {do: insert, with: {v: 10}}
  - {do: insert, with: {v: 30}}
  - {do: insert, with: {v: 20}}
  - {do: indexOf, with: {v: 20}}
