version: 1
model: ring
setup: {cap: 4}
steps:
  - {do: dequeue}
