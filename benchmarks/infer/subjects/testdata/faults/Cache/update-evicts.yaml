version: 1
model: cache
setup: {cap: 2}
steps:
  - {do: put, with: {key: 1, v: 10}}
  - {do: put, with: {key: 2, v: 20}}
  - {do: put, with: {key: 2, v: 21}}
