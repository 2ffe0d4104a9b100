version: 1
model: linkedlist
steps:
  - {do: pushBack, with: {v: 1}}
  - {do: pushBack, with: {v: 2}}
  - {do: remove, with: {v: 2}}
  - {do: last}
