version: 1
model: intervalset
steps:
  - {do: add, with: {lo: 0, hi: 100}}
  - {do: remove, with: {lo: 40, hi: 60}}
  - {do: contains, with: {x: 50}}
  - {do: around, with: {x: 10}}
  - {do: around, with: {x: 60}}
