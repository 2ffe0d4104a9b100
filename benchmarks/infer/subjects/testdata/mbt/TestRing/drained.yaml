version: 1
model: ring
setup: {cap: 3}
steps:
  - {do: enqueue, with: {v: 9}}
  - {do: dequeue}
  - {do: dequeue}
