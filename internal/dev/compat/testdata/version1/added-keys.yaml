version: 1
instrument: [./bank, example.com/pool/...]
shrink-time: 10m
models:
  bank: {shrink-time: 30s}
