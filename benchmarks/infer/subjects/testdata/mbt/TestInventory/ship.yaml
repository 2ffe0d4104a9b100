version: 1
model: inventory
steps:
  - {do: restock, with: {item: 0, quantity: 10}}
  - {do: reserve, with: {item: 0, quantity: 4}}
  - {do: ship, with: {order: step 2}}
  - {do: available, with: {item: 0}}
