version: 1
model: stack
steps:
  - {do: push, with: {v: 7}}
  - {do: isMember, with: {v: 7}}
  - {do: pop}
  - {do: isMember, with: {v: 7}}
  - {do: top}
