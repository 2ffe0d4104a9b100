version: 1
model: tokenbucket
setup: {burst: 10, rate: 5}
steps:
  - {do: allow, with: {n: 10}}
  - {do: advance, with: {ms: 200}}
  - {do: allow, with: {n: 1}}
  - {do: advance, with: {ms: 200}}
  - {do: allow, with: {n: 1}}
  - {do: advance, with: {ms: 400}}
  - {do: allow, with: {n: 2}}
