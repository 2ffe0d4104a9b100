version: 1
model: trie
steps:
  - {do: insert, with: {word: ten}}
  - {do: insert, with: {word: tent}}
  - {do: remove, with: {word: ten}}
  - {do: contains, with: {word: tent}}
  - {do: contains, with: {word: ten}}
