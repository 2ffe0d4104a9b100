version: 1
model: disjointsets
setup: {n: 3}
steps:
  - {do: find, with: {x: 0}}
  - {do: find, with: {x: 1}}
  - {do: find, with: {x: 2}}
  - {do: sizeOf, with: {x: 1}}
