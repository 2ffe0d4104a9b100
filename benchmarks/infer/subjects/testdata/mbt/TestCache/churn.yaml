version: 1
model: cache
setup: {cap: 3}
steps:
  - {do: put, with: {key: 1, v: 1}}
  - {do: put, with: {key: 2, v: 4}}
  - {do: put, with: {key: 3, v: 9}}
  - {do: put, with: {key: 4, v: 16}}
  - {do: put, with: {key: 5, v: 25}}
  - {do: get, with: {key: 2}}
  - {do: get, with: {key: 3}}
  - {do: put, with: {key: 1, v: 1}}
  - {do: get, with: {key: 4}}
