version: 1
model: disjointsets
setup: {n: 8}
steps:
  - {do: union, with: {x: 5, y: 6}}
  - {do: union, with: {x: 7, y: 5}}
  - {do: find, with: {x: 7}}
  - {do: sizeOf, with: {x: 5}}
