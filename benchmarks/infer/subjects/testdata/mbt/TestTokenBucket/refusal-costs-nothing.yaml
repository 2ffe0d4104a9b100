version: 1
model: tokenbucket
setup: {burst: 5, rate: 2}
steps:
  - {do: allow, with: {n: 3}}
  - {do: allow, with: {n: 3}}
  - {do: allow, with: {n: 2}}
