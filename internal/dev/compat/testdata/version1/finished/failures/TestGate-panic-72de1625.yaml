version: 1
model: gate
failure: 'panic: the hinge broke'
steps:
  - do: open
  - do: shut
  - do: open
  - do: shut
  - do: open
  - do: shut
  - do: open
  - do: shut
  - do: force
