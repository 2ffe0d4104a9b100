version: 1
model: account
steps:
  - {do: deposit, with: {amount: 102}}
  - {do: withdraw, with: {amount: 100}}
