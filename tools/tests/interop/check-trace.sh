#!/usr/bin/env bash
# Has speedscope's own importer read a trace, and checks that no slice is lost or bent.
# Needs Node.js, npm and Chromium. Usage: tools/tests/interop/check-trace.sh [BINARY]
set -euo pipefail
here=$(dirname "$(realpath "$0")")
fracas=$(realpath "${1:-$here/../../../target/release/fracas}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

npm install --silent --no-audit --no-fund --ignore-scripts --prefix . speedscope playwright-core
"$fracas" run yardstick --scale 0.4 --ticks 30 --threads 3 --trace trace.json >/dev/null
cp "$here/check-trace.mjs" .
node check-trace.mjs trace.json
