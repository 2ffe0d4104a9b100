version: 1
model: cache
setup: {cap: 2}
steps:
  - {do: put, with: {key: 1, v: 1}}
  - {do: put, with: {key: 2, v: 2}}
  - {do: remove, with: {key: 2}}
  - {do: put, with: {key: 3, v: 3}}
  - {do: get, with: {key: 1}}
