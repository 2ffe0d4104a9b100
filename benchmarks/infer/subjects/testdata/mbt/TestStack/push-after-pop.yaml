version: 1
model: stack
steps:
  - {do: push, with: {v: 3}}
  - {do: push, with: {v: 4}}
  - {do: pop}
  - {do: push, with: {v: 5}}
  - {do: top}
  - {do: isFull}
