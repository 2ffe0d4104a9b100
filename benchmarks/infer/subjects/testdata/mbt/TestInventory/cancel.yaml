version: 1
model: inventory
steps:
  - {do: restock, with: {item: 1, quantity: 8}}
  - {do: reserve, with: {item: 1, quantity: 8}}
  - {do: cancel, with: {order: step 2}}
  - {do: available, with: {item: 1}}
  - {do: reserve, with: {item: 1, quantity: 6}}
