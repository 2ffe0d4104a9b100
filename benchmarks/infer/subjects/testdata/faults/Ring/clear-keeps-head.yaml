version: 1
model: ring
setup: {cap: 2}
steps:
  - {do: enqueue, with: {v: 1}}
  - {do: dequeue}
  - {do: clear}
  - {do: enqueue, with: {v: 2}}
