# 500 fixed cases on each pull request, against its merge base; a fresh seed on each push to main; and a
# long run every night.
# The steps are scripts that also run on your own machine: try `.github/harness/explore push`.
name: harness

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Both are pinned, so that a red run is your engine's doing. Raise them in a change of their own.
env:
  HARNESS_ORIGIN: "{ORIGIN}"
  HARNESS_REVISION: "v{VERSION}"
  HARNESS_REFERENCE: "{REFERENCE}"

jobs:
  explore:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    steps:
      # EDIT: add the packages that your engine needs.
      - name: Install the reference
        run: |
          apt-get update -qq
          apt-get install -y -qq ca-certificates git python3 "$HARNESS_REFERENCE"
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          # Older commits are built, to tell a regression from an old difference.
          fetch-depth: 0
      # In a container the checkout belongs to another user, and git would refuse to read it.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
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
      - name: Install harness
        run: |
          .github/harness/install "$HARNESS_ORIGIN" "$HARNESS_REVISION" /opt/harness
          echo /opt/harness/bin >>"$GITHUB_PATH"
      - if: steps.installed.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: /opt/harness
          key: ${{ steps.installed.outputs.cache-primary-key }}
      - uses: actions/cache/restore@v5
        with:
          path: .harness-fuzz
          key: harness-fuzz-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: harness-fuzz-
      - uses: actions/cache/restore@v5
        with:
          path: ~/.cache/harness/builds
          key: harness-builds-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: harness-builds-
      - name: Explore
        run: .github/harness/explore "$GITHUB_EVENT_NAME"
        env:
          HARNESS_TARGET: ${{ github.event.merge_group.base_sha || format('origin/{0}', github.base_ref) }}
      # Saved by hand, since the usual cache step saves nothing after a finding.
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v5
        with:
          path: ~/.cache/harness/builds
          key: harness-builds-${{ github.run_id }}-${{ github.run_attempt }}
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
