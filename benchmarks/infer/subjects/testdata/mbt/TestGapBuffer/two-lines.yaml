version: 1
model: gapbuffer
steps:
  - {do: insert, with: {s: "hello\n"}}
  - {do: insert, with: {s: world}}
  - {do: position}
  - {do: move, with: {by: -8}}
  - {do: position}
