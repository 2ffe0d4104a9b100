version: 1
model: heap
steps:
  - {do: push, with: {v: 1}}
  - {do: push, with: {v: 5}}
  - {do: push, with: {v: 2}}
  - {do: push, with: {v: 6}}
  - {do: push, with: {v: 7}}
  - {do: push, with: {v: 3}}
  - {do: remove, with: {v: 6}}
