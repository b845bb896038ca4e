name: donewhen
description: Verifies a commit against done.yaml, in clean checkouts, and uploads the evidence.
branding:
  icon: check-circle
  color: green

inputs:
  config:
    description: A contract to use in place of done.yaml.
    default: ""
  task:
    description: A task contract that adds to it.
    default: ""
  base:
    description: The revision to compare with. By default the pull request's merge base, or the commit before the push.
    default: ""
  shard:
    description: I/N runs one part of the checks. The step then gives no verdict; a later job with merge does.
    default: ""
  merge:
    description: Set to true to download this run's shards and give their one verdict.
    default: "false"
  allow-author-approval:
    description: Set to true to let a pull request's author approve its findings. For repositories with one maintainer.
    default: "false"
  artifact-name:
    description: The name under which the bundle is uploaded.
    default: donewhen
  token:
    description: Reads the pull request's comments. No check is given it.
    default: ${{ github.token }}

outputs:
  verdict:
    description: DONE or NOT_DONE. Empty for a shard.
    value: ${{ steps.verdict.outputs.verdict }}
  bundle:
    description: The folder that holds the reports and the evidence.
    value: ${{ steps.verdict.outputs.bundle }}

runs:
  using: composite
  steps:
    - name: Build donewhen
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        npm ci --ignore-scripts --include=dev --no-audit --no-fund
        node scripts/build.mjs

    # A step of its own, which is over before any of the project's code runs.
    - name: Read approvals
      id: approvals
      if: inputs.merge != 'true'
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_ALLOW_AUTHOR: ${{ inputs.allow-author-approval }}
      run: bash "$GITHUB_ACTION_PATH/action/approvals.sh"

    - name: Download the shards
      if: inputs.merge == 'true'
      uses: actions/download-artifact@v4
      with:
        pattern: ${{ inputs.artifact-name }}-shard-*
        path: ${{ runner.temp }}/${{ inputs.artifact-name }}-shards

    - name: Give the verdict
      id: verdict
      shell: bash
      env:
        INPUT_APPROVE: ${{ steps.approvals.outputs.ids }}
        INPUT_ARTIFACT_NAME: ${{ inputs.artifact-name }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_MERGE: ${{ inputs.merge }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_TASK: ${{ inputs.task }}
      run: bash "$GITHUB_ACTION_PATH/action/verdict.sh"

    - name: Upload the bundle
      if: ${{ !cancelled() && steps.verdict.outputs.bundle }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ steps.verdict.outputs.artifact }}
        path: ${{ steps.verdict.outputs.bundle }}
        overwrite: true
