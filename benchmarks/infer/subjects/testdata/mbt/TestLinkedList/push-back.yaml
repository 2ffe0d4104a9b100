version: 1
model: linkedlist
steps:
  - {do: pushBack, with: {v: 1}}
  - {do: pushBack, with: {v: 2}}
  - {do: pushBack, with: {v: 3}}
  - {do: first}
  - {do: last}
