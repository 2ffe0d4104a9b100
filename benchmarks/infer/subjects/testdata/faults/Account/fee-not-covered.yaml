version: 1
model: account
steps:
  - {do: deposit, with: {amount: 10}}
  - {do: withdraw, with: {amount: 10}}
