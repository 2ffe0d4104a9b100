version: 1
model: hashset
steps:
  - {do: add, with: {v: 42}}
  - {do: contains, with: {v: 42}}
  - {do: contains, with: {v: 7}}
