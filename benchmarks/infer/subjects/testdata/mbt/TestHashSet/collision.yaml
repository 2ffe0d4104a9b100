version: 1
model: hashset
steps:
  - {do: add, with: {v: 1}}
  - {do: add, with: {v: 9}}
  - {do: add, with: {v: 17}}
  - {do: contains, with: {v: 9}}
  - {do: contains, with: {v: 17}}
  - {do: contains, with: {v: 25}}
