version: 1
model: intervalset
steps:
  - {do: add, with: {lo: 0, hi: 10}}
  - {do: add, with: {lo: 20, hi: 30}}
  - {do: add, with: {lo: 8, hi: 22}}
  - {do: contains, with: {x: 15}}
  - {do: hull}
