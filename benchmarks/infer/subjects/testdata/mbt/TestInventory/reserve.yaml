version: 1
model: inventory
steps:
  - {do: restock, with: {item: 0, quantity: 10}}
  - {do: reserve, with: {item: 0, quantity: 3}}
  - {do: available, with: {item: 0}}
