#!/bin/sh
# Runs the tests that drive real agent clients, with an empty environment in a network namespace that has only loopback.
# Needs Linux on x64, unshare, ip and tmux.
set -eu
cd "$(dirname "$0")/.."
[ test/clients/node_modules/.package-lock.json -nt test/clients/package-lock.json ] || npm ci --prefix test/clients --ignore-scripts
[ "$(id -u)" = 0 ] && namespace=-n || namespace=-rn
exec unshare "$namespace" sh -c 'ip link set lo up && exec "$@"' sh \
  env -i PATH="$PATH" NO_COLOR=1 TEST_CLIENTS=1 node node_modules/vitest/vitest.mjs run --testTimeout 300000 "$@"
