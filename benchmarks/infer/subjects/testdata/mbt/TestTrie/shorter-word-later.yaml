version: 1
model: trie
steps:
  - {do: insert, with: {word: neat}}
  - {do: insert, with: {word: ne}}
  - {do: complete, with: {prefix: n}}
