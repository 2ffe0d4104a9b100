version: 2
model: bank
failure: the calls on "balance" are not linearizable
tries: 169
instrumented: [example.com/user/bank]
steps:
  - do: deposit # step 1
    client: 0
    schedule:
      - {goroutine: 1, point: 2, at: 'Store at bank_test.go:28', run: 2}
  - do: deposit # step 2
    client: 1
    overlaps: true
    faults: {fast path: 1}
