version: 1
model: bitset
setup: {size: 8}
steps:
  - {do: set, with: {i: 1, on: true}}
  - {do: set, with: {i: 1, on: true}}
  - {do: test, with: {i: 1}}
