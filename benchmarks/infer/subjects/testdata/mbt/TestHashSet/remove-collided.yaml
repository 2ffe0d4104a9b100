version: 1
model: hashset
steps:
  - {do: add, with: {v: 2}}
  - {do: add, with: {v: 10}}
  - {do: remove, with: {v: 10}}
  - {do: contains, with: {v: 2}}
  - {do: contains, with: {v: 10}}
