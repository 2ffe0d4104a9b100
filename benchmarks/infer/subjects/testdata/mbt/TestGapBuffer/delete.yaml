version: 1
model: gapbuffer
steps:
  - {do: insert, with: {s: "old door"}}
  - {do: move, with: {by: -8}}
  - {do: erase, with: {n: 4, forward: true}}
  - {do: position}
