---
# Keys in any order, block and flow styles, other spellings, and an alias.
model: "shop"
version: '1'
steps:
- with:
    name: 'é: #'
  do: hire
- {do: hire, with: {name: "no"}, by: shop}

- {by: "clerk#2", do: &greet greet}
- {by: clerk#1, do: *greet, with: {}}
- do: stock
  with:
    item:
    - +1
    - 0x2
- {do: sell, with: {item: step 5.2}}
- {do: sell, with: {item: setup.1}}
- {do: sell, with: {item: [step 5]}}
- {do: refund, with: {sum: "70"}, abandoned: Yes}
- do: scan
  with:
    gift: TRUE
    kilos: .5
    serial: 0xffff_ffff_ffff_ffff
    code: !!binary |
      /wA=
- {do: close, with: {lock: on}}
setup:
  tills: 2
