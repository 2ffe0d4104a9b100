version: 1
model: gapbuffer
steps:
  - {do: position}
  - {do: move, with: {by: 1}}
  - {do: move, with: {by: -1}}
