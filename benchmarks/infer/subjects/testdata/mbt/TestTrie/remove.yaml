version: 1
model: trie
steps:
  - {do: insert, with: {word: eat}}
  - {do: remove, with: {word: eat}}
  - {do: contains, with: {word: eat}}
  - {do: complete, with: {prefix: ""}}
