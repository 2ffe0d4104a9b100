version: 1
model: bitset
setup: {size: 200}
steps:
  - {do: set, with: {i: 199, on: true}}
  - {do: test, with: {i: 199}}
  - {do: next, with: {i: 199}}
