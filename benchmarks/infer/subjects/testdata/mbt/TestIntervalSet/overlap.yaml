version: 1
model: intervalset
steps:
  - {do: add, with: {lo: 10, hi: 20}}
  - {do: add, with: {lo: 15, hi: 30}}
  - {do: around, with: {x: 12}}
  - {do: add, with: {lo: 5, hi: 12}}
  - {do: hull}
