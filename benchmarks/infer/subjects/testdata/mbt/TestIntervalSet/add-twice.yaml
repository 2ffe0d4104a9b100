version: 1
model: intervalset
steps:
  - {do: add, with: {lo: 3, hi: 7}}
  - {do: add, with: {lo: 3, hi: 7}}
  - {do: hull}
