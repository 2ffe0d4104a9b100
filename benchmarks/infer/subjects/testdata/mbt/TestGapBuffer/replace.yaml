version: 1
model: gapbuffer
steps:
  - {do: insert, with: {s: hello}}
  - {do: move, with: {by: -4}}
  - {do: erase, with: {n: 1, forward: true}}
  - {do: insert, with: {s: o}}
  - {do: move, with: {by: 3}}
  - {do: insert, with: {s: w}}
