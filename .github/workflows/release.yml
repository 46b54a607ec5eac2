# Pushing the tag vX.Y.Z publishes a .deb and a tarball.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    steps:
      - run: apt-get update -qq && apt-get install -y -qq ca-certificates git
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # With micromamba, the scripts install GCC 16 and CMake 4.4, which Debian 12 lacks.
      - id: python
        uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
          environment-name: python
          create-args: python=3.15
      # Only the interpreter, since the folder's other programs would hide Debian's.
      - run: ln -s "$PYTHON/bin/python3" "$PYTHON/bin/python3.15" /usr/local/bin
        env:
          PYTHON: ${{ steps.python.outputs.environment-path }}
      - run: scripts/test
      - run: scripts/package dist "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v7
        with:
          name: dist
          path: dist

  publish:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: dist
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file notes.md ./harness* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
