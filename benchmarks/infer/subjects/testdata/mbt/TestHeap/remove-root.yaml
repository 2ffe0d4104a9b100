version: 1
model: heap
steps:
  - {do: push, with: {v: 1}}
  - {do: push, with: {v: 5}}
  - {do: push, with: {v: 9}}
  - {do: remove, with: {v: 1}}
  - {do: peek}
