version: 1
model: stack
steps:
  - {do: push, with: {v: 1}}
  - {do: push, with: {v: 2}}
  - {do: push, with: {v: 3}}
  - {do: top}
  - {do: isMember, with: {v: 3}}
