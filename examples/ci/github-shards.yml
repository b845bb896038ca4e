# Spreads the checks over three machines. Require the job "verdict" in the branch's rules: a shard gives none.
name: donewhen

on:
  pull_request:

permissions:
  contents: read
  pull-requests: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        index: [1, 2, 3]
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: OWNER/donewhen@COMMIT
        with:
          shard: ${{ matrix.index }}/${{ strategy.job-total }}

  verdict:
    needs: shard
    # GitHub counts a skipped job as a success, so this one runs whatever became of the shards.
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: OWNER/donewhen@COMMIT
        with:
          merge: true
