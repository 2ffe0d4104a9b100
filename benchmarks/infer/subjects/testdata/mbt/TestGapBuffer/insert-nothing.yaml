version: 1
model: gapbuffer
steps:
  - {do: insert, with: {s: red}}
  - {do: insert, with: {s: ""}}
