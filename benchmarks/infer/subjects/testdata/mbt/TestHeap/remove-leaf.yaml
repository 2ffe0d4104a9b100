version: 1
model: heap
steps:
  - {do: push, with: {v: 2}}
  - {do: push, with: {v: 4}}
  - {do: push, with: {v: 6}}
  - {do: remove, with: {v: 6}}
  - {do: pop}
  - {do: pop}
