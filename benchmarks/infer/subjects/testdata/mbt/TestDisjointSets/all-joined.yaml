version: 1
model: disjointsets
setup: {n: 4}
steps:
  - {do: union, with: {x: 0, y: 1}}
  - {do: union, with: {x: 0, y: 2}}
  - {do: union, with: {x: 0, y: 3}}
  - {do: connected, with: {x: 1, y: 3}}
  - {do: sizeOf, with: {x: 0}}
