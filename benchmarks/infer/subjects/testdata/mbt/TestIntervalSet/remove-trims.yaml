version: 1
model: intervalset
steps:
  - {do: add, with: {lo: 10, hi: 30}}
  - {do: remove, with: {lo: 5, hi: 15}}
  - {do: remove, with: {lo: 25, hi: 35}}
  - {do: hull}
