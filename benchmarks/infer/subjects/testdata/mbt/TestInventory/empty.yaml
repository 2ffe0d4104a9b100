version: 1
model: inventory
steps:
  - {do: available, with: {item: 0}}
  - {do: reserve, with: {item: 0, quantity: 1}}
