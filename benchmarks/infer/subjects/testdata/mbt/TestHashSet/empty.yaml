version: 1
model: hashset
steps:
  - {do: contains, with: {v: 1}}
  - {do: remove, with: {v: 1}}
