version: 1
model: tokenbucket
setup: {burst: 2, rate: 1}
steps:
  - {do: allow, with: {n: 2}}
  - {do: allow, with: {n: 1}}
  - {do: advance, with: {ms: 1000}}
  - {do: allow, with: {n: 1}}
