version: 1
model: tree
steps:
  - {do: insert, with: {v: 50}}
  - {do: insert, with: {v: 30}}
  - {do: insert, with: {v: 70}}
  - {do: insert, with: {v: 60}}
  - {do: insert, with: {v: 80}}
  - {do: delete, with: {v: 50}}
  - {do: contains, with: {v: 60}}
  - {do: contains, with: {v: 80}}
  - {do: min}
