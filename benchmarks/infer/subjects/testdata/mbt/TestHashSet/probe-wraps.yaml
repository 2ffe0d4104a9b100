version: 1
model: hashset
steps:
  - {do: add, with: {v: 7}}
  - {do: add, with: {v: 15}}
  - {do: contains, with: {v: 15}}
