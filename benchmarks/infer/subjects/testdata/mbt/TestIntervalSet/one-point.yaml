version: 1
model: intervalset
steps:
  - {do: add, with: {lo: 5, hi: 6}}
  - {do: contains, with: {x: 5}}
  - {do: hull}
