version: 1
model: linkedlist
steps:
  - {do: pushFront, with: {v: 3}}
  - {do: pushFront, with: {v: 4}}
  - {do: remove, with: {v: 9}}
