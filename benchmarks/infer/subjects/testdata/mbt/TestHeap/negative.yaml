version: 1
model: heap
steps:
  - {do: push, with: {v: 0}}
  - {do: push, with: {v: -3}}
  - {do: push, with: {v: 7}}
  - {do: pop}
  - {do: peek}
