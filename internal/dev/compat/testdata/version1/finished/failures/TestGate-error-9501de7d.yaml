version: 1
model: gate
failure: 'oil: unexpected error: the can is empty'
steps:
  - do: open
  - do: shut
  - do: open
  - do: shut
  - do: open
  - do: shut
  - do: oil
