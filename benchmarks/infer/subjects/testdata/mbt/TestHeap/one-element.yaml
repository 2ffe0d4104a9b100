version: 1
model: heap
steps:
  - {do: push, with: {v: 5}}
  - {do: peek}
  - {do: pop}
