version: 1
model: stack
steps:
  - {do: isMember, with: {v: 1}}
