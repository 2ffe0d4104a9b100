version: 1
model: movingaverage
setup: {width: 2}
steps:
  - {do: add, with: {x: 99}}
  - {do: add, with: {x: 1}}
  - {do: extremes}
  - {do: add, with: {x: 2}}
  - {do: extremes}
