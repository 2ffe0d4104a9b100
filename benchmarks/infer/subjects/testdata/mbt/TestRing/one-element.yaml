version: 1
model: ring
setup: {cap: 4}
steps:
  - {do: enqueue, with: {v: 7}}
  - {do: front}
  - {do: back}
  - {do: dequeue}
