version: 1
model: trie
steps:
  - {do: insert, with: {word: tea}}
  - {do: remove, with: {word: ant}}
  - {do: remove, with: {word: teat}}
  - {do: contains, with: {word: tea}}
