version: 1
model: tokenbucket
setup: {burst: 10, rate: 1}
steps:
  - {do: allow, with: {n: 10}}
  - {do: setRate, with: {rate: 10}}
  - {do: advance, with: {ms: 500}}
  - {do: allow, with: {n: 5}}
