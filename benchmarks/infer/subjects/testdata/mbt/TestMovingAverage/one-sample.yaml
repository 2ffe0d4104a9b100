version: 1
model: movingaverage
setup: {width: 3}
steps:
  - {do: add, with: {x: 5}}
  - {do: mean}
  - {do: extremes}
