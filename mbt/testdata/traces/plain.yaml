version: 1
model: shop
setup: {tills: 2}
steps:
  - do: hire
    with: {name: "é: #"}
  - do: hire
    with: {name: no}
  - do: greet
    by: clerk#2
  - do: greet
    by: clerk#1
  - do: stock # step 5
    with: {item: [1, 2]}
  - do: sell
    with: {item: step 5.2}
  - do: sell
    with: {item: setup}
  - do: sell
    with: {item: step 5}
  - do: refund
    with: {sum: 70}
    abandoned: true
  - do: scan
    with: {code: !!binary /wA=, serial: 18446744073709551615, kilos: 0.5, gift: true}
  - do: close
    with: {lock: true}
