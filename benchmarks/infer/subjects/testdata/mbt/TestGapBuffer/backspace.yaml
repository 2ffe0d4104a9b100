version: 1
model: gapbuffer
steps:
  - {do: insert, with: {s: hello}}
  - {do: erase, with: {n: 1, forward: false}}
  - {do: erase, with: {n: 2, forward: false}}
  - {do: position}
