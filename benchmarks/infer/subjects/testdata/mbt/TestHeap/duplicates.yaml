version: 1
model: heap
steps:
  - {do: push, with: {v: 4}}
  - {do: push, with: {v: 4}}
  - {do: push, with: {v: 2}}
  - {do: pop}
  - {do: pop}
  - {do: pop}
