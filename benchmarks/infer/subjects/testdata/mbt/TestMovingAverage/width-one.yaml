version: 1
model: movingaverage
setup: {width: 1}
steps:
  - {do: add, with: {x: 4}}
  - {do: add, with: {x: 7.5}}
  - {do: mean}
