version: 1
model: linkedlist
steps:
  - {do: pushBack, with: {v: 10}}
  - {do: pushBack, with: {v: 20}}
  - {do: pushBack, with: {v: 30}}
  - {do: remove, with: {v: 20}}
  - {do: first}
  - {do: last}
