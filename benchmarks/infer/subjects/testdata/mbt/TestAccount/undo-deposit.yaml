version: 1
model: account
steps:
  - {do: deposit, with: {amount: 200}}
  - {do: deposit, with: {amount: 75}}
  - {do: undo}
