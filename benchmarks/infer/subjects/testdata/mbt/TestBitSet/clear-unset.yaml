version: 1
model: bitset
setup: {size: 16}
steps:
  - {do: set, with: {i: 2, on: false}}
  - {do: test, with: {i: 2}}
