version: 2
model: cache
failure: the calls on "contents" are not linearizable
tries: 40
instrumented: [example.com/user/cache]
schedule:
  - {goroutine: 0, point: 1, at: Go at cache.go:10, run: 0.1}
steps:
  - do: get
    client: 1
    held: true
    schedule:
      - {goroutine: 1, point: 2, run: clock}
      - {goroutine: 1.2, point: 3, choose: 4}
  - do: put
    overlaps: true
    faults: {read: [1, 3], write: 2}
    schedule:
      - {await: 1}
  - at-end: drain
