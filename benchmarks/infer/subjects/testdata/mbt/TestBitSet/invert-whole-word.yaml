version: 1
model: bitset
setup: {size: 64}
steps:
  - {do: invert}
  - {do: test, with: {i: 63}}
  - {do: set, with: {i: 10, on: false}}
  - {do: next, with: {i: 10}}
