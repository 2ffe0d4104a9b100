version: 1
model: movingaverage
setup: {width: 4}
steps:
  - {do: add, with: {x: 0.1}}
  - {do: add, with: {x: 0.2}}
  - {do: add, with: {x: 0.7}}
  - {do: mean}
  - {do: extremes}
