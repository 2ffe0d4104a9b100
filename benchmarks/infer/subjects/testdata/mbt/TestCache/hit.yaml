version: 1
model: cache
setup: {cap: 2}
steps:
  - {do: put, with: {key: 1, v: 10}}
  - {do: get, with: {key: 1}}
  - {do: get, with: {key: 2}}
