version: 1
model: heap
steps:
  - {do: push, with: {v: 1}}
  - {do: push, with: {v: 2}}
  - {do: push, with: {v: 3}}
  - {do: pop}
  - {do: pop}
  - {do: pop}
