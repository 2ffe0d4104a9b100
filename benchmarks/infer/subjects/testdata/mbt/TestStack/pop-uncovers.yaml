version: 1
model: stack
steps:
  - {do: push, with: {v: 1}}
  - {do: push, with: {v: 9}}
  - {do: pop}
  - {do: top}
