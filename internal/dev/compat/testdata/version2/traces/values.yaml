version: 2
model: values
steps:
  - do: check
    with:
      text: "\u00e9\0"
      code: x7
      wait: 1m30s
      mode: 0 ("append")
      order: [2, 0, 1]
      point: {Y: 2, X: 1}
      points: [{X: 1, Y: 2}, {X: 3, Y: 4}]
      sizes: {small: 2}
      entries: [{size: large, count: 3}]
      xs: [1, 2]
      xs#2: [3]
      any:
        Floats: [-0, .nan, +Inf]
        Complex: {real: 1, imag: 2}
        When: 2025-01-02T03:04:05.5+01:00
        Nil: null
        Empty: []
        Word: "null"
        Bytes: !!binary /wA=
        ByPoint: [{key: {X: 1, Y: 2}, value: 3}]
        ToNil: {target: null}
