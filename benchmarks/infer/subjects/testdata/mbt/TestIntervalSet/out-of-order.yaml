version: 1
model: intervalset
steps:
  - {do: add, with: {lo: 50, hi: 60}}
  - {do: add, with: {lo: 10, hi: 20}}
  - {do: add, with: {lo: 30, hi: 40}}
  - {do: hull}
  - {do: around, with: {x: 10}}
