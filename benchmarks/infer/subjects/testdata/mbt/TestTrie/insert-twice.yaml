version: 1
model: trie
steps:
  - {do: insert, with: {word: ant}}
  - {do: insert, with: {word: ant}}
  - {do: complete, with: {prefix: ""}}
