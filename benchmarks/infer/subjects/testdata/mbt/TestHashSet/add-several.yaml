version: 1
model: hashset
steps:
  - {do: add, with: {v: 1}}
  - {do: add, with: {v: 2}}
  - {do: add, with: {v: 3}}
  - {do: contains, with: {v: 1}}
  - {do: contains, with: {v: 2}}
  - {do: contains, with: {v: 3}}
  - {do: contains, with: {v: 4}}
