# For other repositories to call. It only reads, and takes no secrets. See docs/ci.md.
name: donewhen

on:
  workflow_call:
    inputs:
      tool-repository:
        description: The OWNER/NAME of the repository that holds donewhen.
        type: string
        required: true
      tool-ref:
        description: The commit or tag of donewhen to build. Use the one that names this workflow.
        type: string
        required: true
      config:
        description: A contract to use in place of done.yaml.
        type: string
        default: ""
      task:
        description: A task contract that adds to it.
        type: string
        default: ""
      node-version:
        description: The Node.js that donewhen and the checks run on.
        type: string
        default: "22"
      allow-author-approval:
        description: Let a pull request's author approve its findings.
        type: boolean
        default: false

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
      - uses: actions/checkout@v5
        with:
          repository: ${{ inputs.tool-repository }}
          ref: ${{ inputs.tool-ref }}
          path: .donewhen-action
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ inputs.node-version }}
      - uses: ./.donewhen-action
        with:
          config: ${{ inputs.config }}
          task: ${{ inputs.task }}
          allow-author-approval: ${{ inputs.allow-author-approval }}
