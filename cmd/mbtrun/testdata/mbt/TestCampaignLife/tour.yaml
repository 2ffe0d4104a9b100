# Each transition, at points that matter.
version: 1
model: campaign
setup: {shards: 2}
steps:
  - {do: merge some, with: {folders: 1, folder: 0}}
  - {do: stop while listing, by: shard#1, with: {workers: 1, kill: true}}
  - {do: interrupt, by: shard#1, with: {workers: 1, tickets: 100, signal: 0, stuck: false}}
  - {do: copy, by: shard#1, with: {name: 0}}
  - {do: run again, by: shard#1}
  - {do: kill, by: shard#1, with: {workers: 2, tickets: 450, after a checkpoint: true, ms later: 0}}
  - {do: resume with another seed, by: shard#1}
  # The one worker is still starting.
  - {do: kill a worker, by: shard#2, with: {workers: 1, tickets: 1}}
  - {do: finish and merge, with: {workers: 3, folders: 1, folder: 2}}
  - {do: resume the merge}
  - {do: merge some, with: {folders: 1, folder: 2}}
