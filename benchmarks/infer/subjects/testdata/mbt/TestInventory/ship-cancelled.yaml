version: 1
model: inventory
steps:
  - {do: restock, with: {item: 2, quantity: 20}}
  - {do: reserve, with: {item: 2, quantity: 5}}
  - {do: cancel, with: {order: step 2}}
  - {do: ship, with: {order: step 2}}
