version: 1
model: gapbuffer
steps:
  - {do: insert, with: {s: "oh world"}}
  - {do: move, with: {by: -5}}
  - {do: insert, with: {s: "hello "}}
  - {do: move, with: {by: 5}}
  - {do: position}
