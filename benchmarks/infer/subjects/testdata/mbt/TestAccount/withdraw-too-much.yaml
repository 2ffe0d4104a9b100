version: 1
model: account
steps:
  - {do: deposit, with: {amount: 50}}
  - {do: withdraw, with: {amount: 80}}
  - {do: withdraw, with: {amount: 20}}
