version: 1
model: disjointsets
setup: {n: 6}
steps:
  - {do: union, with: {x: 0, y: 1}}
  - {do: union, with: {x: 2, y: 3}}
  - {do: union, with: {x: 1, y: 3}}
  - {do: connected, with: {x: 0, y: 3}}
  - {do: find, with: {x: 3}}
  - {do: sizeOf, with: {x: 0}}
