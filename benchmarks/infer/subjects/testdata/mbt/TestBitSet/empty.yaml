version: 1
model: bitset
setup: {size: 10}
steps:
  - {do: test, with: {i: 0}}
  - {do: test, with: {i: 9}}
  - {do: next, with: {i: 0}}
