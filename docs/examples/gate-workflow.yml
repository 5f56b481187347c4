# Copy to .github/workflows/. It gates each pull request against the branch it is to join.
name: Performance gate

on: pull_request

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          # The merge commit, and the base branch as its first parent.
          fetch-depth: 2

      - name: Build the head
        run: cargo build --release --locked --bin fracas

      - name: Gate
        env:
          # The label `new-outcome` says that this change is meant to alter the fight.
          # Push again after adding it.
          NEW_OUTCOME: ${{ contains(github.event.pull_request.labels.*.name, 'new-outcome') }}
        run: |
          flags=(--base-rev 'HEAD^1' --markdown gate.md --junit gate.xml)
          if [ "$NEW_OUTCOME" = true ]; then flags+=(--accept-outcome); fi
          status=0
          target/release/fracas gate "${flags[@]}" || status=$?
          if [ -f gate.md ]; then cat gate.md >> "$GITHUB_STEP_SUMMARY"; fi
          if [ "$status" -eq 3 ]; then
            echo "::warning::The runner was too noisy for the gate to decide."
            exit 0
          fi
          exit "$status"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gate
          path: gate.xml
          if-no-files-found: ignore
