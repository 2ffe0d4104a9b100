version: 1
model: depot
failure: courier 2 lost the second parcel of 3 bays, [-7 4] 18446744073709551614 0.25 false "éé" "\n" 80
setup: {bays: 3}
steps:
  - do: hire
  - do: hire
  - do: receive # step 3
  - do: knock
    with: {times: 1}
    abandoned: true
  - do: label
    with: {size: [-7, 4], serial: 18446744073709551614, kilos: 0.25, fragile: true, insured: false, to: éé, note: "\n", code: !!binary gA==, speed: 1} # "fast"
  - do: deliver
    by: courier#2
    with: {parcel: step 3.2}
