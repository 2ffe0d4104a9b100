version: 1
model: stack
steps:
  - {do: isEmpty}
  - {do: isFull}
