version: 1
model: heap
steps:
  - {do: push, with: {v: 50}}
  - {do: push, with: {v: 30}}
  - {do: push, with: {v: 40}}
  - {do: push, with: {v: 10}}
  - {do: push, with: {v: 20}}
  - {do: pop}
  - {do: pop}
  - {do: peek}
