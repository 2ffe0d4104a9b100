version: 1
model: gapbuffer
steps:
  - {do: insert, with: {s: low}}
  - {do: erase, with: {n: 3, forward: false}}
  - {do: insert, with: {s: owl}}
