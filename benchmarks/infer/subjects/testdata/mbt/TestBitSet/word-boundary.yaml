version: 1
model: bitset
setup: {size: 128}
steps:
  - {do: set, with: {i: 63, on: true}}
  - {do: set, with: {i: 64, on: true}}
  - {do: test, with: {i: 63}}
  - {do: test, with: {i: 64}}
  - {do: test, with: {i: 65}}
