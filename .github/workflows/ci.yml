name: CI

on:
  pull_request:
  # The release workflow runs this for each push to main.
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.command }} (Node ${{ matrix.node }}, ${{ matrix.runner }})
    runs-on: ${{ matrix.runner }}
    # As root on Debian, the tests install Chromium, SpiderMonkey and Redis themselves.
    container: node:${{ matrix.node }}-bookworm
    timeout-minutes: 75
    strategy:
      fail-fast: false
      matrix:
        include:
          - { command: .ci/run, node: 20, runner: ubuntu-24.04 }
          - { command: npm test, node: 24, runner: ubuntu-24.04 }
          - { command: npm run test:cluster, node: 24, runner: ubuntu-24.04 }
          - { command: npm run test:engines, node: 24, runner: ubuntu-24.04-arm }
    steps:
      - uses: actions/checkout@v5
        with:
          # The rule on changed hashes reads the history of their table.
          fetch-depth: 0
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: ${{ matrix.command }}

  desktop:
    name: npm test (Node 24, ${{ matrix.runner }})
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-2025, macos-15]
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          # The npm scripts fetch their own pnpm.
          package-manager-cache: false
      - run: npm test
