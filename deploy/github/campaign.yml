# A nightly campaign on four runners. Copy it to .github/workflows/ in a module that has
# mbtrun as a tool. Gombat is not published, so the module must also have vendor/
# committed: see Gombat's docs/install.md.
name: campaign

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      # In a tar file, since an artifact loses the permission to execute.
      - run: |
          go tool mbtrun build --out built ./...
          tar -cf built.tar built
      - uses: actions/upload-artifact@v7
        with:
          name: built
          path: built.tar
          overwrite: true

  shard:
    needs: build
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3] # only the length counts
    env:
      INDEX: ${{ strategy.job-index }}
      COUNT: ${{ strategy.job-total }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: built
      - run: tar -xf built.tar
      # The run's ID is a new seed each night, and the same one when a job is run again.
      # Exit status 1 is a shard that has found a failure; the merge gives the verdict.
      - run: |
          built/mbtrun run --built built --seed "$GITHUB_RUN_ID" --duration 1h \
            --shard "$INDEX/$COUNT" --out "shards/$INDEX" || [ $? -eq 1 ]
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: shard-${{ strategy.job-index }}
          path: shards
          overwrite: true

  merge:
    needs: [build, shard]
    # Also when a shard is lost: the merge reports the others, and names it.
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: built
      - run: tar -xf built.tar
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - run: built/mbtrun merge --out merged shards/*
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: campaign
          path: merged
          overwrite: true
