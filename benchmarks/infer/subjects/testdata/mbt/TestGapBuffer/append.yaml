version: 1
model: gapbuffer
steps:
  - {do: insert, with: {s: he}}
  - {do: insert, with: {s: llo}}
  - {do: position}
