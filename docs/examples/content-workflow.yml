# Copy to .github/workflows/. It fails a pull request whose scenarios take clearly more work.
name: Content gate

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read

env:
  # Where Fracas comes from. Set both as variables of the repository, or write them here.
  FRACAS_GIT: ${{ vars.FRACAS_GIT }}
  FRACAS_REV: ${{ vars.FRACAS_REV }}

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
          # The label `more-work` accepts a rise that is meant.
          ACCEPTED: ${{ contains(github.event.pull_request.labels.*.name, 'more-work') }}
        run: |
          # The base may need older commits of the submodules.
          git submodule foreach --quiet --recursive 'git fetch --quiet --unshallow || true'
          out=$RUNNER_TEMP/gate
          flags=(--markdown "$out.md" --junit "$out.xml" --report "$out.html" --annotations "$out.txt")
          if [ -f budgets.toml ]; then flags+=(--budgets budgets.toml); fi
          status=0
          fracas gate --content --base-rev 'HEAD^1' "${flags[@]}" || status=$?
          if [ -f "$out.md" ]; then cat "$out.md" >> "$GITHUB_STEP_SUMMARY"; cat "$out.txt"; fi
          # 3: a scenario's base could not be played. Its annotation is a warning.
          if [ "$status" -eq 3 ] || [[ $status -eq 1 && $ACCEPTED = true ]]; then exit 0; fi
          exit "$status"

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: gate
          path: ${{ runner.temp }}/gate.*
          if-no-files-found: ignore
