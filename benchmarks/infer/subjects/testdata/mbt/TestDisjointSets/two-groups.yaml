version: 1
model: disjointsets
setup: {n: 6}
steps:
  - {do: union, with: {x: 0, y: 1}}
  - {do: union, with: {x: 4, y: 5}}
  - {do: connected, with: {x: 1, y: 4}}
  - {do: sizeOf, with: {x: 0}}
  - {do: sizeOf, with: {x: 4}}
  - {do: sizeOf, with: {x: 3}}
