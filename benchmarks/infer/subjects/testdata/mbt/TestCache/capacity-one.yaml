version: 1
model: cache
setup: {cap: 1}
steps:
  - {do: put, with: {key: 5, v: 50}}
  - {do: put, with: {key: 6, v: 60}}
  - {do: get, with: {key: 5}}
  - {do: get, with: {key: 6}}
