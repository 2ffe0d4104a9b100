version: 1
model: movingaverage
setup: {width: 3}
steps:
  - {do: add, with: {x: 8}}
  - {do: add, with: {x: 6}}
  - {do: reset}
  - {do: mean}
  - {do: add, with: {x: 1.5}}
  - {do: mean}
