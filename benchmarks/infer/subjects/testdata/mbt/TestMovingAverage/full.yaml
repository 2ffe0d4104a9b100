version: 1
model: movingaverage
setup: {width: 3}
steps:
  - {do: add, with: {x: 1}}
  - {do: add, with: {x: 2}}
  - {do: add, with: {x: 3}}
  - {do: mean}
  - {do: extremes}
