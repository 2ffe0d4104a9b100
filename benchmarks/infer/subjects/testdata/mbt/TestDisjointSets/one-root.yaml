version: 1
model: disjointsets
setup: {n: 5}
steps:
  - {do: union, with: {x: 2, y: 3}}
  - {do: find, with: {x: 2}}
  - {do: find, with: {x: 3}}
  - {do: find, with: {x: 4}}
