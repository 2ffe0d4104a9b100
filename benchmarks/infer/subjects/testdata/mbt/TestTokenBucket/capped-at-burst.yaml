version: 1
model: tokenbucket
setup: {burst: 3, rate: 10}
steps:
  - {do: allow, with: {n: 2}}
  - {do: advance, with: {ms: 5000}}
  - {do: allow, with: {n: 3}}
  - {do: allow, with: {n: 1}}
