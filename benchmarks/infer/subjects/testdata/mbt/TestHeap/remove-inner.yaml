version: 1
model: heap
steps:
  - {do: push, with: {v: 1}}
  - {do: push, with: {v: 3}}
  - {do: push, with: {v: 2}}
  - {do: push, with: {v: 7}}
  - {do: push, with: {v: 8}}
  - {do: remove, with: {v: 3}}
  - {do: peek}
