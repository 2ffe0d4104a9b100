version: 1
packages: [./depot, ./more/...]
run: ^Test(Depot|Gate)$
seed: 18446744073709551615
workers: 3
memory-limit: 1.5GiB
race: true
tags: [slow, net]
tests: 1_000_000
steps: 50
step-timeout: 0
duration: 1h 30m
fail-on-warnings: yes
min-coverage: {states: 100%, transitions: 99.5%, outcomes: 80, pairs: 1%, guards: 90%}
models:
  depot:
    tests: 500
    steps: 20
    step-timeout: 2s
    duration: 45m
    fail-on-warnings: false
    min-coverage: {guards: 50%}
    disable: [knock, courier.deliver]
  gate:
    disable: force
