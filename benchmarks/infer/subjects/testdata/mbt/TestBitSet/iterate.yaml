version: 1
model: bitset
setup: {size: 32}
steps:
  - {do: set, with: {i: 1, on: true}}
  - {do: set, with: {i: 4, on: true}}
  - {do: set, with: {i: 20, on: true}}
  - {do: next, with: {i: 0}}
  - {do: next, with: {i: 2}}
  - {do: next, with: {i: 5}}
  - {do: next, with: {i: 21}}
