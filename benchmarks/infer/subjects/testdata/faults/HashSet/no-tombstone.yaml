version: 1
model: hashset
steps:
  - {do: add, with: {v: 1}}
  - {do: add, with: {v: 9}}
  - {do: remove, with: {v: 1}}
  - {do: contains, with: {v: 9}}
