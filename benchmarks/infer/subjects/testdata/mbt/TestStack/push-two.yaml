version: 1
model: stack
steps:
  - {do: push, with: {v: 3}}
  - {do: push, with: {v: 2}}
  - {do: top}
  - {do: isFull}
