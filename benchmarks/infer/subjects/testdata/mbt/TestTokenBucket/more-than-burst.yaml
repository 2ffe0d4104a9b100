version: 1
model: tokenbucket
setup: {burst: 4, rate: 1}
steps:
  - {do: allow, with: {n: 5}}
  - {do: delay, with: {n: 5}}
