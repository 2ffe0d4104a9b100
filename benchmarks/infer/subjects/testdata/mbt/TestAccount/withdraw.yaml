version: 1
model: account
steps:
  - {do: deposit, with: {amount: 100}}
  - {do: withdraw, with: {amount: 40}}
