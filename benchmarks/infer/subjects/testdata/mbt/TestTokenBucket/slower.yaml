version: 1
model: tokenbucket
setup: {burst: 5, rate: 10}
steps:
  - {do: setRate, with: {rate: 2.5}}
  - {do: allow, with: {n: 4}}
  - {do: delay, with: {n: 3}}
  - {do: advance, with: {ms: 400}}
  - {do: allow, with: {n: 3}}
