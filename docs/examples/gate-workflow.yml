# Copy to .github/workflows/. It times a Rust program that speaks the gate's protocol against the same
# program on the branch that a pull request is to join.
name: Performance gate

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read

env:
  # Where Fracas comes from. Set both as variables of the repository, or write them here.
  FRACAS_GIT: ${{ vars.FRACAS_GIT }}
  FRACAS_REV: ${{ vars.FRACAS_REV }}
  # The program's name, where Cargo builds more than one.
  GATE_BIN: ${{ vars.GATE_BIN }}
  # What it is asked to open, with spaces between the names.
  GATE_SCENARIOS: ${{ vars.GATE_SCENARIOS || 'default' }}

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          # The merge commit, and the base branch as its first parent.
          fetch-depth: 2
          submodules: recursive
          lfs: true

      - uses: actions/cache/restore@v6
        id: cache
        with:
          path: ~/.cargo/bin/fracas
          key: fracas-${{ runner.os }}-${{ env.FRACAS_REV }}

      - name: Install Fracas
        if: steps.cache.outputs.cache-hit != 'true'
        working-directory: ${{ runner.temp }}
        run: |
          cargo install --locked fracas \
            --git "${FRACAS_GIT:?set it to the Git address of Fracas}" \
            --rev "${FRACAS_REV:?set it to a commit of Fracas}"

      # Saved now, since a failed gate would leave the cache empty.
      - uses: actions/cache/save@v6
        if: steps.cache.outputs.cache-hit != 'true'
        with:
          path: ~/.cargo/bin/fracas
          key: ${{ steps.cache.outputs.cache-primary-key }}

      - name: Gate
        env:
          # The label `new-outcome` says that this change is meant to alter the fight.
          NEW_OUTCOME: ${{ contains(github.event.pull_request.labels.*.name, 'new-outcome') }}
        run: |
          set -o pipefail
          head=$(cargo build --release ${GATE_BIN:+--bin "$GATE_BIN"} \
            --message-format json-render-diagnostics | jq -r '.executable // empty')
          if [ ! -f "$head" ]; then echo "::error::Set GATE_BIN to the program to gate."; exit 2; fi
          read -ra scenarios <<< "$GATE_SCENARIOS"
          out=$RUNNER_TEMP/gate
          flags=(--markdown "$out.md" --junit "$out.xml" --report "$out.html" --annotations "$out.txt")
          if [ "$NEW_OUTCOME" = true ]; then flags+=(--accept-outcome); fi
          status=0
          fracas gate --base-rev 'HEAD^1' --head "$head" --bin "${head##*/}" "${flags[@]}" \
            -- "${scenarios[@]}" || status=$?
          if [ -f "$out.md" ]; then cat "$out.md" >> "$GITHUB_STEP_SUMMARY"; cat "$out.txt"; fi
          # 3: the runner was too noisy to decide. Its annotation is a warning.
          if [ "$status" -eq 3 ]; then exit 0; fi
          exit "$status"

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: gate
          path: ${{ runner.temp }}/gate.*
          if-no-files-found: ignore
