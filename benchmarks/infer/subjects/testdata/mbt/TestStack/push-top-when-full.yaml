version: 1
model: stack
steps:
  - {do: push, with: {v: 5}}
  - {do: push, with: {v: 7}}
  - {do: push, with: {v: 7}}
  - {do: top}
