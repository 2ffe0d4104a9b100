version: 1
model: account
steps:
  - {do: deposit, with: {amount: 10}}
  - {do: deposit, with: {amount: 20}}
  - {do: deposit, with: {amount: 30}}
