version: 1
model: ring
setup: {cap: 3}
steps:
  - {do: enqueue, with: {v: 1}}
  - {do: enqueue, with: {v: 2}}
  - {do: enqueue, with: {v: 3}}
  - {do: dequeue}
  - {do: dequeue}
  - {do: enqueue, with: {v: 4}}
  - {do: enqueue, with: {v: 5}}
  - {do: dequeue}
  - {do: dequeue}
  - {do: dequeue}
