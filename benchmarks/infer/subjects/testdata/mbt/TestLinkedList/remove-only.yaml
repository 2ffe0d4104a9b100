version: 1
model: linkedlist
steps:
  - {do: pushBack, with: {v: 7}}
  - {do: remove, with: {v: 7}}
  - {do: pushBack, with: {v: 8}}
  - {do: first}
  - {do: last}
