version: 2
model: property
steps:
  - do: check
    with:
      orders:
        - sku: AB-12
          counts: {small: 2, large: 1}
          address: {Lines: [1 Main St, ""], Floor: -1}
        - sku: ZZ-9
          counts: {}
          address: {Lines: null, Floor: null}
