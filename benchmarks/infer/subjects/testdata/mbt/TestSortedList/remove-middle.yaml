version: 1
model: sortedlist
steps:
  - {do: insert, with: {v: 3}}
  - {do: insert, with: {v: 9}}
  - {do: insert, with: {v: 6}}
  - {do: remove, with: {v: 6}}
  - {do: indexOf, with: {v: 6}}
  - {do: indexOf, with: {v: 9}}
