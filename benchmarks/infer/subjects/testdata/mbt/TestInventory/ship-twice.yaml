version: 1
model: inventory
steps:
  - {do: restock, with: {item: 0, quantity: 10}}
  - {do: reserve, with: {item: 0, quantity: 2}}
  - {do: ship, with: {order: step 2}}
  - {do: ship, with: {order: step 2}}
