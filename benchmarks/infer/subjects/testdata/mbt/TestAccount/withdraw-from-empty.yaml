version: 1
model: account
steps:
  - {do: withdraw, with: {amount: 10}}
