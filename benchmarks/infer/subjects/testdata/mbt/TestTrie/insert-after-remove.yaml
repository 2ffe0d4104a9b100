version: 1
model: trie
steps:
  - {do: insert, with: {word: net}}
  - {do: remove, with: {word: net}}
  - {do: insert, with: {word: net}}
  - {do: contains, with: {word: net}}
