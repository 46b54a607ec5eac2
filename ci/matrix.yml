# One seed, split over eight machines each week. Copy this beside the workflow that `harness init`
# wrote, and give it the same pins and packages.
name: harness-sharded

on:
  schedule:
    - cron: "17 3 * * 0"
  workflow_dispatch:

permissions:
  contents: read

env:
  HARNESS_ORIGIN: ""
  HARNESS_REVISION: ""
  HARNESS_REFERENCE: ""

jobs:
  shard:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4, 5, 6, 7, 8]
    steps:
      - run: apt-get update -qq && apt-get install -y -qq ca-certificates git python3 "$HARNESS_REFERENCE"
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          # Older commits are built, to tell a regression from an old difference.
          fetch-depth: 0
      # In a container the checkout belongs to another user, and git would refuse to read it.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - id: installed
        uses: actions/cache@v5
        with:
          path: /opt/harness
          key: harness-${{ env.HARNESS_REVISION }}-debian-12
      # Building harness takes GCC 16 and CMake 4.4, which Debian 12 lacks and micromamba installs.
      - if: steps.installed.outputs.cache-hit != 'true'
        uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: |
          .github/harness/install "$HARNESS_ORIGIN" "$HARNESS_REVISION" /opt/harness
          echo /opt/harness/bin >>"$GITHUB_PATH"
      # The run's id is a seed that is new each time, and that every shard knows.
      - run: /opt/harness/lib/harness/ci/shard shards "$SHARD" "$SHARDS" --seed "$GITHUB_RUN_ID" --generate 10000000
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: shards/*.json

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -y -qq ca-certificates git
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: installed
        uses: actions/cache/restore@v5
        with:
          path: /opt/harness
          key: harness-${{ env.HARNESS_REVISION }}-debian-12
      # Building harness takes GCC 16 and CMake 4.4, which Debian 12 lacks and micromamba installs.
      - if: steps.installed.outputs.cache-hit != 'true'
        uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: |
          .github/harness/install "$HARNESS_ORIGIN" "$HARNESS_REVISION" /opt/harness
          echo /opt/harness/bin >>"$GITHUB_PATH"
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - run: .github/harness/report merged merge shards/*.json
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: harness-reports
          path: harness-reports
