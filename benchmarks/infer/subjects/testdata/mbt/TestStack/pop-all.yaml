version: 1
model: stack
steps:
  - {do: push, with: {v: 2}}
  - {do: push, with: {v: 8}}
  - {do: pop}
  - {do: pop}
  - {do: top}
  - {do: isEmpty}
