version: 1
model: gapbuffer
steps:
  - {do: insert, with: {s: "he\nllo"}}
  - {do: move, with: {by: -3}}
  - {do: erase, with: {n: 1, forward: false}}
  - {do: position}
