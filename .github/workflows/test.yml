name: test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    steps:
      - run: apt-get update -qq && apt-get install -y -qq ca-certificates git libatomic1
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory '*'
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
      - uses: actions/setup-go@v7
        with:
          go-version: "1.27"
          cache: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: .ci/run
      - run: scripts/backtest --corpus seeds/corpus --seed 1
      - run: HARNESS_BUILD=$PWD/build-sanitize HARNESS_SANITIZE=ON scripts/test
      - run: scripts/fuzz-parsers 20
