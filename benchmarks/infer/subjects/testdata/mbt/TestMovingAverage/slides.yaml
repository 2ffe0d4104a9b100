version: 1
model: movingaverage
setup: {width: 2}
steps:
  - {do: add, with: {x: 10}}
  - {do: add, with: {x: 20}}
  - {do: add, with: {x: 30}}
  - {do: mean}
  - {do: add, with: {x: 40}}
  - {do: mean}
