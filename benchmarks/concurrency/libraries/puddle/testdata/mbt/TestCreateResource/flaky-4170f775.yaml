version: 2
model: puddle
failure: data race; the race detector's report is above
setup: {size: 1}
steps:
  - do: acquire # step 1
    client: 2
  - do: acquire # step 2
    client: 1
    overlaps: true
  - do: create
    client: 0
    overlaps: true
  - do: create
    client: 2
  - do: create
    client: 0
    overlaps: true
  - do: release
    client: 0
    with: {resource: step 1}
  - do: release
    client: 0
    with: {resource: step 2}
  - do: create
    client: 1
    overlaps: true
  - do: create
    client: 0
  - do: create
    client: 1
    overlaps: true
  - do: create
    client: 0
  - do: create
    client: 1
    overlaps: true
  - do: create
    client: 1
  - do: create
    client: 0
    overlaps: true
  - do: create
    client: 0
  - do: create
    client: 1
    overlaps: true
  - do: create
    client: 1
  - do: create
    client: 0
    overlaps: true
  - do: create
    client: 2
  - do: create
    client: 2
  - do: create
    client: 0
    overlaps: true
  - do: create
    client: 1
  - do: create
    client: 0
    overlaps: true
  - do: create
    client: 2
  - do: create
    client: 0
    overlaps: true
  - do: create
    client: 2
  - do: create
    client: 1
    overlaps: true
  - do: create
    client: 0
    overlaps: true
  - do: create
    client: 1
  - do: create
    client: 2
    overlaps: true
  - do: create
    client: 2
  - do: create
    client: 1
    overlaps: true
  - do: close
    client: 0
    overlaps: true
