version: 1
model: stack
steps:
  - {do: push, with: {v: 2}}
  - {do: push, with: {v: 10}}
  - {do: isMember, with: {v: 2}}
  - {do: isMember, with: {v: 10}}
  - {do: isMember, with: {v: 4}}
