version: 1
model: gapbuffer
steps:
  - {do: insert, with: {s: hello}}
  - {do: insert, with: {s: " world"}}
  - {do: position}
