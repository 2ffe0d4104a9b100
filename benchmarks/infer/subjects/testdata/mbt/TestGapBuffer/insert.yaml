version: 1
model: gapbuffer
steps:
  - {do: insert, with: {s: hello}}
  - {do: position}
