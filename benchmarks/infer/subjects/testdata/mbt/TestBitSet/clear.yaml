version: 1
model: bitset
setup: {size: 16}
steps:
  - {do: set, with: {i: 5, on: true}}
  - {do: set, with: {i: 6, on: true}}
  - {do: set, with: {i: 5, on: false}}
  - {do: test, with: {i: 5}}
  - {do: test, with: {i: 6}}
