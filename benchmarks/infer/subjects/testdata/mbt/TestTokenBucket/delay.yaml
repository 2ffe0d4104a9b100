version: 1
model: tokenbucket
setup: {burst: 10, rate: 4}
steps:
  - {do: allow, with: {n: 10}}
  - {do: delay, with: {n: 2}}
  - {do: advance, with: {ms: 500}}
  - {do: delay, with: {n: 2}}
  - {do: allow, with: {n: 2}}
