version: 1
model: gapbuffer
steps:
  - {do: insert, with: {s: world}}
  - {do: move, with: {by: -5}}
  - {do: insert, with: {s: "oh "}}
