version: 2
model: kiln
failure: the pots have cracked
setup: {closed: false}
steps:
  - do: fire
    with: {pots: [false, false]}
  - do: fire
    with: {pots: [false]}
    faults: {power: 1}
