# The workflow that `harness init` writes, with the harness under test in place of a pinned one.
name: explore

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  explore:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    steps:
      - run: apt-get update -qq && apt-get install -y -qq ca-certificates git
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # With micromamba, the scripts install GCC 16 and CMake 4.4, which Debian 12 lacks.
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - name: Install harness
        run: |
          git config --global --add safe.directory '*'
          ci/steps/install . "$GITHUB_SHA" /opt/harness
          echo /opt/harness/bin >>"$GITHUB_PATH"
      - uses: actions/cache/restore@v5
        with:
          path: .harness-fuzz
          key: harness-fuzz-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: harness-fuzz-
      - name: Explore
        run: ci/steps/explore "$GITHUB_EVENT_NAME"
      - if: ${{ !cancelled() && (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch') }}
        uses: actions/cache/save@v5
        with:
          path: .harness-fuzz
          key: harness-fuzz-${{ github.run_id }}-${{ github.run_attempt }}
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: harness-reports
          path: harness-reports
