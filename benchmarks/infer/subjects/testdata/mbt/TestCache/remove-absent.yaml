version: 1
model: cache
setup: {cap: 3}
steps:
  - {do: put, with: {key: 4, v: 40}}
  - {do: remove, with: {key: 7}}
  - {do: get, with: {key: 4}}
