version: 1
model: stack
steps:
  - {do: push, with: {v: 6}}
  - {do: pop}
  - {do: isEmpty}
