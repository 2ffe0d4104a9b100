version: 1
model: gapbuffer
steps:
  - {do: insert, with: {s: door}}
  - {do: move, with: {by: -2}}
  - {do: erase, with: {n: 5, forward: false}}
  - {do: position}
