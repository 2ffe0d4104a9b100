version: 1
model: gapbuffer
steps:
  - {do: insert, with: {s: word}}
  - {do: move, with: {by: -10}}
  - {do: position}
  - {do: move, with: {by: 10}}
  - {do: position}
