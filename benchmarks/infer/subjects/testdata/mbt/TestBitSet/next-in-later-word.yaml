version: 1
model: bitset
setup: {size: 200}
steps:
  - {do: set, with: {i: 150, on: true}}
  - {do: next, with: {i: 0}}
