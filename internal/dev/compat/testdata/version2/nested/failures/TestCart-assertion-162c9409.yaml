version: 2
model: cart
failure: the coupon was refused
steps:
  - do: add
    with: {names: [a, a]}
  - at-end: checkout
    with: {coupon: true}
