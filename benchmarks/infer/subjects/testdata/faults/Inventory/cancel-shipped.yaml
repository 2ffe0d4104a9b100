version: 1
model: inventory
steps:
  - {do: restock, with: {item: 0, quantity: 1}}
  - {do: reserve, with: {item: 0, quantity: 1}}
  - {do: ship, with: {order: step 2}}
  - {do: cancel, with: {order: step 2}}
