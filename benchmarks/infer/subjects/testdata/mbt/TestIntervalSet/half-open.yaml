version: 1
model: intervalset
steps:
  - {do: add, with: {lo: 10, hi: 20}}
  - {do: contains, with: {x: 9}}
  - {do: contains, with: {x: 10}}
  - {do: contains, with: {x: 19}}
  - {do: contains, with: {x: 20}}
