version: 1
model: linkedlist
steps:
  - {do: pushBack, with: {v: 1}}
  - {do: reverse}
  - {do: first}
