version: 1
model: bitset
setup: {size: 100}
steps:
  - {do: set, with: {i: 70, on: true}}
  - {do: invert}
  - {do: invert}
  - {do: test, with: {i: 70}}
  - {do: test, with: {i: 71}}
