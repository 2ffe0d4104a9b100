version: 1
model: linkedlist
steps:
  - {do: pushBack, with: {v: 2}}
  - {do: pushBack, with: {v: 5}}
  - {do: pushBack, with: {v: 2}}
  - {do: remove, with: {v: 2}}
  - {do: first}
  - {do: last}
