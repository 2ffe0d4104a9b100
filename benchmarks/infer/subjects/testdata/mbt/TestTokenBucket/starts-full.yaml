version: 1
model: tokenbucket
setup: {burst: 5, rate: 1}
steps:
  - {do: delay, with: {n: 5}}
  - {do: allow, with: {n: 5}}
