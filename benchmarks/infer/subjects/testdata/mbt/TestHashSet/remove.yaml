version: 1
model: hashset
steps:
  - {do: add, with: {v: 3}}
  - {do: add, with: {v: 4}}
  - {do: remove, with: {v: 3}}
  - {do: contains, with: {v: 3}}
  - {do: contains, with: {v: 4}}
