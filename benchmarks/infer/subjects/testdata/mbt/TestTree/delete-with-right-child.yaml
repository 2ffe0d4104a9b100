version: 1
model: tree
steps:
  - {do: insert, with: {v: 5}}
  - {do: insert, with: {v: 8}}
  - {do: insert, with: {v: 9}}
  - {do: delete, with: {v: 8}}
  - {do: contains, with: {v: 9}}
