version: 1
model: heap
steps:
  - {do: push, with: {v: 8}}
  - {do: push, with: {v: 3}}
  - {do: pop}
  - {do: push, with: {v: 6}}
  - {do: push, with: {v: 1}}
  - {do: pop}
  - {do: pop}
  - {do: peek}
