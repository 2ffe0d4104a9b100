version: 1
model: heap
steps:
  - {do: remove, with: {v: 1}}
  - {do: push, with: {v: 2}}
  - {do: remove, with: {v: 9}}
  - {do: peek}
