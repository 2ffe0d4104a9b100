version: 1
model: linkedlist
steps:
  - {do: pushFront, with: {v: 1}}
  - {do: pushFront, with: {v: 2}}
  - {do: first}
  - {do: last}
