version: 1
model: queue
setup: {cap: 1}
steps:
  - do: pop
