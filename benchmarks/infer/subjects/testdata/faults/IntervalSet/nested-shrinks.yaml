version: 1
model: intervalset
steps:
  - {do: add, with: {lo: 0, hi: 10}}
  - {do: add, with: {lo: 2, hi: 4}}
