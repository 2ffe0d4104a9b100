version: 1
model: tree
steps:
  - {do: insert, with: {v: 50}}
  - {do: insert, with: {v: 30}}
  - {do: min}
  - {do: insert, with: {v: 70}}
  - {do: insert, with: {v: 20}}
  - {do: min}
