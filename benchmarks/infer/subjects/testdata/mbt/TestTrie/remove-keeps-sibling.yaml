version: 1
model: trie
steps:
  - {do: insert, with: {word: tea}}
  - {do: insert, with: {word: ten}}
  - {do: remove, with: {word: tea}}
  - {do: contains, with: {word: ten}}
  - {do: complete, with: {prefix: t}}
