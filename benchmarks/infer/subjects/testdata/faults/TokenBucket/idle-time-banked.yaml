version: 1
model: tokenbucket
setup: {burst: 1, rate: 1}
steps:
  - {do: advance, with: {ms: 1000}}
  - {do: allow, with: {n: 1}}
