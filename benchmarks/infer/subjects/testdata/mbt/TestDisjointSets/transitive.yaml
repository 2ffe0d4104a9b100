version: 1
model: disjointsets
setup: {n: 5}
steps:
  - {do: union, with: {x: 0, y: 1}}
  - {do: union, with: {x: 1, y: 2}}
  - {do: connected, with: {x: 0, y: 2}}
  - {do: sizeOf, with: {x: 0}}
