version: 1
model: movingaverage
setup: {width: 3}
steps:
  - {do: add, with: {x: 3}}
  - {do: add, with: {x: 6}}
  - {do: add, with: {x: 9}}
  - {do: resize, with: {width: 2}}
  - {do: mean}
