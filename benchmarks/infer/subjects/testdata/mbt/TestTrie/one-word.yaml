version: 1
model: trie
steps:
  - {do: insert, with: {word: tea}}
  - {do: contains, with: {word: tea}}
  - {do: contains, with: {word: ten}}
