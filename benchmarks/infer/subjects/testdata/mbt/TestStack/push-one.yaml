version: 1
model: stack
steps:
  - {do: push, with: {v: 3}}
  - {do: isEmpty}
  - {do: top}
