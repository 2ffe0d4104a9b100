version: 1
model: inventory
steps:
  - {do: restock, with: {item: 0, quantity: 5}}
  - {do: writeOff, with: {item: 0, quantity: 6}}
  - {do: writeOff, with: {item: 0, quantity: 5}}
