version: 1
model: ring
setup: {cap: 3}
steps:
  - {do: enqueue, with: {v: 4}}
  - {do: clear}
  - {do: enqueue, with: {v: 8}}
  - {do: front}
  - {do: back}
