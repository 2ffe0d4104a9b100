version: 1
model: cache
setup: {cap: 2}
steps:
  - {do: put, with: {key: 1, v: 10}}
  - {do: put, with: {key: 2, v: 20}}
  - {do: put, with: {key: 3, v: 30}}
  - {do: get, with: {key: 1}}
  - {do: get, with: {key: 2}}
  - {do: get, with: {key: 3}}
