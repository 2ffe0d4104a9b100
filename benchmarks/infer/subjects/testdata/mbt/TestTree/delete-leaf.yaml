version: 1
model: tree
steps:
  - {do: insert, with: {v: 5}}
  - {do: insert, with: {v: 3}}
  - {do: insert, with: {v: 8}}
  - {do: delete, with: {v: 3}}
  - {do: contains, with: {v: 3}}
  - {do: min}
