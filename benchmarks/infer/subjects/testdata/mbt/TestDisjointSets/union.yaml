version: 1
model: disjointsets
setup: {n: 4}
steps:
  - {do: union, with: {x: 0, y: 1}}
  - {do: connected, with: {x: 0, y: 1}}
  - {do: connected, with: {x: 1, y: 0}}
  - {do: connected, with: {x: 0, y: 2}}
