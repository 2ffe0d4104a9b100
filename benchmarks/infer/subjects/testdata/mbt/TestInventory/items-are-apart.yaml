version: 1
model: inventory
steps:
  - {do: restock, with: {item: 0, quantity: 10}}
  - {do: restock, with: {item: 1, quantity: 20}}
  - {do: reserve, with: {item: 1, quantity: 5}}
  - {do: available, with: {item: 0}}
  - {do: available, with: {item: 1}}
  - {do: available, with: {item: 2}}
