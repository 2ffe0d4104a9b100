version: 1
model: movingaverage
setup: {width: 5}
steps:
  - {do: add, with: {x: 1}}
  - {do: add, with: {x: 2}}
  - {do: mean}
