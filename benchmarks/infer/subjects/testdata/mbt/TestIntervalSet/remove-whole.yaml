version: 1
model: intervalset
steps:
  - {do: add, with: {lo: 10, hi: 20}}
  - {do: add, with: {lo: 40, hi: 50}}
  - {do: remove, with: {lo: 0, hi: 30}}
  - {do: contains, with: {x: 10}}
  - {do: hull}
