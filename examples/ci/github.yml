# Copy to .github/workflows/donewhen.yml. OWNER/donewhen is your copy of donewhen, and COMMIT one that you have read.
name: donewhen

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: read

jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: OWNER/donewhen@COMMIT
