version: 1
model: trie
steps:
  - {do: insert, with: {word: net}}
  - {do: insert, with: {word: at}}
  - {do: insert, with: {word: tan}}
  - {do: insert, with: {word: ate}}
  - {do: complete, with: {prefix: ""}}
