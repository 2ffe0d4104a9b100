version: 1
model: disjointsets
setup: {n: 2}
steps:
  - {do: union, with: {x: 0, y: 1}}
  - {do: sizeOf, with: {x: 1}}
