version: 1
model: intervalset
steps:
  - {do: add, with: {lo: 0, hi: 10}}
  - {do: add, with: {lo: 20, hi: 30}}
  - {do: remove, with: {lo: 12, hi: 18}}
  - {do: hull}
