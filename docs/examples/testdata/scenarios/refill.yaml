version: 1
model: queue
setup: {cap: 1}
steps:
  - do: push
    with: {v: 1}
  - do: pop
  - do: push
    with: {v: 2}
