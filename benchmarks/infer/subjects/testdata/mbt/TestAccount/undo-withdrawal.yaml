version: 1
model: account
steps:
  - {do: deposit, with: {amount: 60}}
  - {do: withdraw, with: {amount: 30}}
  - {do: undo}
  - {do: withdraw, with: {amount: 50}}
