version: 1
model: movingaverage
setup: {width: 3}
steps:
  - {do: mean}
