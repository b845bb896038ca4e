# donewhen's own tests. See docs/limits.md for what has been run where.
name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 22, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      NO_COLOR: "1"
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci
      - run: npm run lint
      - run: npm run types
      - if: runner.os != 'Windows'
        run: npm test
      # The other tests set their repositories up with a POSIX shell.
      - if: runner.os == 'Windows'
        run: npx vitest run test/faults/portable test/faults/windows test/faults/fuzz test/guards/code
