version: 1
model: intervalset
steps:
  - {do: add, with: {lo: 0, hi: 10}}
  - {do: remove, with: {lo: 5, hi: 10}}
