version: 1
model: account
steps:
  - {do: deposit, with: {amount: -1}}
