version: 1
model: inventory
steps:
  - {do: restock, with: {item: 1, quantity: 5}}
  - {do: reserve, with: {item: 1, quantity: 5}}
  - {do: available, with: {item: 1}}
  - {do: reserve, with: {item: 1, quantity: 1}}
