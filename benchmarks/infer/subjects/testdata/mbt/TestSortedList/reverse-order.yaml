version: 1
model: sortedlist
steps:
  - {do: insert, with: {v: 30}}
  - {do: insert, with: {v: 20}}
  - {do: insert, with: {v: 10}}
  - {do: at, with: {i: 0}}
  - {do: at, with: {i: 1}}
  - {do: at, with: {i: 2}}
