version: 1
model: inventory
steps:
  - {do: restock, with: {item: 1, quantity: 10}}
  - {do: writeOff, with: {item: 1, quantity: 3}}
  - {do: available, with: {item: 1}}
