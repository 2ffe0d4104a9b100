version: 2
model: property
failure: 'x0 after 1s: map[:false]'
steps:
  - do: check
    with:
      coin: true
      order: [1, 0]
      code: x0
      wait: 1s
      item: {Name: "", Weight: 0, Due: '0001-01-01T00:00:00Z', Tags: {"": false}}
