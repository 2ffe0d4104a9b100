version: 1
model: bitset
setup: {size: 10}
steps:
  - {do: set, with: {i: 3, on: true}}
  - {do: test, with: {i: 3}}
  - {do: test, with: {i: 4}}
