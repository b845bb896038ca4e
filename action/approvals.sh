#!/usr/bin/env bash
# Gives the finding ids that the pull request's comments approve, as the step's output "ids".
set -euo pipefail

args=(github-approvals)
if [[ $INPUT_ALLOW_AUTHOR == true ]]; then args+=(--allow-author); fi
ids=$(node "$GITHUB_ACTION_PATH/dist/bin/donewhen.cjs" "${args[@]}")
echo "ids=$ids" >>"$GITHUB_OUTPUT"
