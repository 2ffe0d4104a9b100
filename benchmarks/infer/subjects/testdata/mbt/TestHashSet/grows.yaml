version: 1
model: hashset
steps:
  - {do: add, with: {v: 10}}
  - {do: add, with: {v: 20}}
  - {do: add, with: {v: 30}}
  - {do: add, with: {v: 40}}
  - {do: add, with: {v: 50}}
  - {do: add, with: {v: 60}}
  - {do: contains, with: {v: 10}}
  - {do: contains, with: {v: 60}}
  - {do: remove, with: {v: 30}}
