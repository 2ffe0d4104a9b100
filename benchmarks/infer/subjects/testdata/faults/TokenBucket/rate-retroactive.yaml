version: 1
model: tokenbucket
setup: {burst: 5, rate: 1}
steps:
  - {do: allow, with: {n: 5}}
  - {do: advance, with: {ms: 1000}}
  - {do: setRate, with: {rate: 5}}
