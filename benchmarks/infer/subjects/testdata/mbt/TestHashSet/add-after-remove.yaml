version: 1
model: hashset
steps:
  - {do: add, with: {v: 11}}
  - {do: remove, with: {v: 11}}
  - {do: add, with: {v: 11}}
  - {do: contains, with: {v: 11}}
