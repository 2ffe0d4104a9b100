version: 1
model: cache
setup: {cap: 2}
steps:
  - {do: get, with: {key: 1}}
  - {do: remove, with: {key: 1}}
