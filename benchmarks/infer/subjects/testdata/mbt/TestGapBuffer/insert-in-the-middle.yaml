version: 1
model: gapbuffer
steps:
  - {do: insert, with: {s: held}}
  - {do: move, with: {by: -2}}
  - {do: insert, with: {s: ro}}
  - {do: position}
