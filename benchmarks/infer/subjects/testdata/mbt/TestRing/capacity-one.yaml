version: 1
model: ring
setup: {cap: 1}
steps:
  - {do: enqueue, with: {v: 42}}
  - {do: enqueue, with: {v: 43}}
  - {do: dequeue}
  - {do: enqueue, with: {v: 44}}
  - {do: front}
