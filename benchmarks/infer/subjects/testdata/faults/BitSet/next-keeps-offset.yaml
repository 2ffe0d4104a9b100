version: 1
model: bitset
setup: {size: 65}
steps:
  - {do: set, with: {i: 64, on: true}}
  - {do: next, with: {i: 1}}
