version: 1
model: ring
setup: {cap: 5}
steps:
  - {do: enqueue, with: {v: 10}}
  - {do: enqueue, with: {v: 20}}
  - {do: front}
  - {do: back}
  - {do: enqueue, with: {v: 30}}
  - {do: front}
  - {do: back}
