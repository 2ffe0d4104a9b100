version: 1
model: hashset
steps:
  - {do: add, with: {v: 6}}
  - {do: remove, with: {v: 6}}
  - {do: remove, with: {v: 6}}
