version: 1
model: gapbuffer
steps:
  - {do: insert, with: {s: "\n\n"}}
  - {do: position}
