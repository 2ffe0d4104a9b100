version: 1
model: sortedlist
steps:
  - {do: insert, with: {v: 1}}
  - {do: insert, with: {v: 2}}
  - {do: insert, with: {v: 3}}
  - {do: remove, with: {v: 1}}
  - {do: remove, with: {v: 3}}
  - {do: at, with: {i: 0}}
