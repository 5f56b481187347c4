#!/usr/bin/env bash
# Runs a sweep in four shards under GNU parallel, merges them, and compares the result with the same
# sweep in one piece. Usage: tools/tests/interop/check-sharded-sweep.sh [BINARY]
set -euo pipefail
fracas=$(realpath "${1:-$(dirname "$0")/../../../target/release/fracas}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

sweep=(sweep yardstick --ticks 20 --threads 1 --scale "0.005,0.01" --index "grid,rtree" --seeds 1-3
  --vary "attacks.nova.max_targets=2,8")
parallel --version | sed -n 1p
parallel --quote --halt soon,fail=1 "$fracas" "${sweep[@]}" --shard {}/4 --out shard-{} ::: 1 2 3 4 >/dev/null
"$fracas" merge shard-* --csv merged.csv >/dev/null
"$fracas" "${sweep[@]}" --out whole --csv whole.csv >/dev/null

# The settings, the hash and the counts come before the timings.
columns=$(head -1 whole.csv | tr , '\n' | grep -n -x '"ticks_to_clear"' | cut -d: -f1)
diff <(cut -d, -f "1-$columns" whole.csv) <(cut -d, -f "1-$columns" merged.csv)
echo "$(($(wc -l <merged.csv) - 1)) points have the same hashes and counts, sharded or not"
