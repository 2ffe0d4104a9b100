version: 1
model: ring
setup: {cap: 2}
steps:
  - {do: enqueue, with: {v: 5}}
  - {do: enqueue, with: {v: 6}}
  - {do: dequeue}
  - {do: enqueue, with: {v: 7}}
  - {do: front}
  - {do: back}
