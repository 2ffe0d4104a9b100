version: 1
model: inventory
steps:
  - {do: restock, with: {item: 0, quantity: 50}}
  - {do: reserve, with: {item: 0, quantity: 10}}
  - {do: reserve, with: {item: 0, quantity: 20}}
  - {do: ship, with: {order: step 3}}
  - {do: cancel, with: {order: step 2}}
  - {do: available, with: {item: 0}}
