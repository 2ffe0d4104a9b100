version: 1
model: tree
steps:
  - {do: insert, with: {v: 0}}
  - {do: insert, with: {v: -10}}
  - {do: insert, with: {v: 10}}
  - {do: min}
  - {do: contains, with: {v: -10}}
