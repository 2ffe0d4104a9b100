version: 1
model: intervalset
steps:
  - {do: add, with: {lo: 0, hi: 10}}
  - {do: add, with: {lo: 20, hi: 30}}
  - {do: remove, with: {lo: 5, hi: 25}}
  - {do: around, with: {x: 4}}
  - {do: around, with: {x: 25}}
