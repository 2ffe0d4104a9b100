version: 1
model: tokenbucket
setup: {burst: 2, rate: 0.5}
steps:
  - {do: allow, with: {n: 2}}
  - {do: advance, with: {ms: 1000}}
  - {do: allow, with: {n: 1}}
  - {do: advance, with: {ms: 1000}}
  - {do: allow, with: {n: 1}}
