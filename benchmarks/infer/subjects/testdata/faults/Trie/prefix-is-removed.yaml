version: 1
model: trie
steps:
  - {do: insert, with: {word: at}}
  - {do: remove, with: {word: a}}
