version: 1
model: inventory
steps:
  - {do: restock, with: {item: 2, quantity: 10}}
  - {do: reserve, with: {item: 2, quantity: 6}}
  - {do: reserve, with: {item: 2, quantity: 6}}
  - {do: available, with: {item: 2}}
