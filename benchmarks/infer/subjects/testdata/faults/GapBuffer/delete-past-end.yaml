version: 1
model: gapbuffer
steps:
  - {do: insert, with: {s: he}}
  - {do: erase, with: {n: 1, forward: true}}
