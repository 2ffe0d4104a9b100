version: 1
model: movingaverage
setup: {width: 3}
steps:
  - {do: add, with: {x: -2.5}}
  - {do: add, with: {x: 2.5}}
  - {do: mean}
  - {do: extremes}
