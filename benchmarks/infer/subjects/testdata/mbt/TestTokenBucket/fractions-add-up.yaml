version: 1
model: tokenbucket
setup: {burst: 1, rate: 2}
steps:
  - {do: allow, with: {n: 1}}
  - {do: advance, with: {ms: 250}}
  - {do: allow, with: {n: 1}}
  - {do: advance, with: {ms: 250}}
  - {do: allow, with: {n: 1}}
