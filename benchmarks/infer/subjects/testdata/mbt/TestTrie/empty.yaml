version: 1
model: trie
steps:
  - {do: contains, with: {word: a}}
  - {do: complete, with: {prefix: ""}}
  - {do: remove, with: {word: tea}}
