version: 1
model: stack
steps:
  - {do: push, with: {v: 4}}
  - {do: push, with: {v: 4}}
  - {do: top}
  - {do: isFull}
