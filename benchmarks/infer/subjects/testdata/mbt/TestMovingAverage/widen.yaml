version: 1
model: movingaverage
setup: {width: 2}
steps:
  - {do: add, with: {x: 1}}
  - {do: add, with: {x: 2}}
  - {do: resize, with: {width: 4}}
  - {do: add, with: {x: 3}}
  - {do: add, with: {x: 4}}
  - {do: mean}
