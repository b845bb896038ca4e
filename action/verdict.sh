#!/usr/bin/env bash
# Runs verify, one shard of it, or the merge of all shards.
set -euo pipefail

artifact=$INPUT_ARTIFACT_NAME${INPUT_SHARD:+-shard-${INPUT_SHARD/\//-of-}}
bundle=$RUNNER_TEMP/$artifact

if [[ $INPUT_MERGE == true ]]; then
  args=(bundle merge "$RUNNER_TEMP/$INPUT_ARTIFACT_NAME-shards")
else
  args=(verify ${INPUT_TASK:+"$INPUT_TASK"} ${INPUT_CONFIG:+"--config=$INPUT_CONFIG"} ${INPUT_BASE:+"--base=$INPUT_BASE"}
    ${INPUT_APPROVE:+"--approve=$INPUT_APPROVE"} ${INPUT_SHARD:+"--shard=$INPUT_SHARD"})
fi
if [[ -z $INPUT_SHARD ]]; then args+=(--github); fi

code=0
node "$GITHUB_ACTION_PATH/dist/bin/donewhen.cjs" "${args[@]}" --output "$bundle/" \
  --sarif-output "$bundle/report.sarif" --junit-output "$bundle/junit.xml" || code=$?
if ((code > 1)) || [[ ! -f $bundle/manifest.json ]]; then exit 2; fi

printf 'bundle=%s\nartifact=%s\n' "$bundle" "$artifact" >>"$GITHUB_OUTPUT"
# One shard is never the whole of the work, so its job only has to leave a bundle.
if [[ -n $INPUT_SHARD ]]; then exit 0; fi
if ((code == 0)); then verdict=DONE; else verdict=NOT_DONE; fi
echo "verdict=$verdict" >>"$GITHUB_OUTPUT"
exit "$code"
