version: 1
model: disjointsets
setup: {n: 4}
steps:
  - {do: connected, with: {x: 0, y: 1}}
  - {do: connected, with: {x: 2, y: 2}}
