version: 1
model: heap
steps:
  - {do: push, with: {v: 10}}
  - {do: peek}
  - {do: push, with: {v: 20}}
  - {do: peek}
  - {do: push, with: {v: 5}}
  - {do: peek}
