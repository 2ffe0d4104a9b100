version: 1
model: trie
steps:
  - {do: insert, with: {word: an}}
  - {do: insert, with: {word: ant}}
  - {do: contains, with: {word: an}}
  - {do: contains, with: {word: ant}}
