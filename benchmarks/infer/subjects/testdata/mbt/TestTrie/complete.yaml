version: 1
model: trie
steps:
  - {do: insert, with: {word: tea}}
  - {do: insert, with: {word: ten}}
  - {do: insert, with: {word: eat}}
  - {do: complete, with: {prefix: te}}
  - {do: complete, with: {prefix: e}}
  - {do: complete, with: {prefix: n}}
