version: 1
model: movingaverage
setup: {width: 1}
steps:
  - {do: add, with: {x: -1}}
  - {do: extremes}
