version: 1
model: inventory
steps:
  - {do: restock, with: {item: 0, quantity: 10}}
  - {do: restock, with: {item: 0, quantity: 5}}
  - {do: available, with: {item: 0}}
