version: 1
model: intervalset
steps:
  - {do: add, with: {lo: 0, hi: 5}}
  - {do: add, with: {lo: 5, hi: 10}}
  - {do: around, with: {x: 5}}
