version: 1
model: intervalset
steps:
  - {do: contains, with: {x: 0}}
  - {do: around, with: {x: 5}}
  - {do: remove, with: {lo: 0, hi: 10}}
