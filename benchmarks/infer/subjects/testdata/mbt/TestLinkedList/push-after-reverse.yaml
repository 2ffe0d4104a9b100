version: 1
model: linkedlist
steps:
  - {do: pushFront, with: {v: 8}}
  - {do: pushFront, with: {v: 9}}
  - {do: reverse}
  - {do: pushBack, with: {v: 10}}
  - {do: last}
  - {do: reverse}
  - {do: first}
