version: 1
model: linkedlist
steps:
  - {do: pushBack, with: {v: 5}}
  - {do: pushFront, with: {v: 4}}
  - {do: pushBack, with: {v: 6}}
  - {do: first}
  - {do: last}
