version: 1
model: tokenbucket
setup: {burst: 3, rate: 1}
steps:
  - {do: allow, with: {n: 1}}
  - {do: allow, with: {n: 1}}
  - {do: allow, with: {n: 1}}
  - {do: allow, with: {n: 1}}
