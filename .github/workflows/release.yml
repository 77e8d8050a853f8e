name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  release:
    needs: ci
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          # The npm scripts fetch their own pnpm.
          package-manager-cache: false
      # Installs and builds before any token is in the environment.
      - run: npm run build
      # With changesets waiting, this opens a pull request that versions them. With none, it publishes.
      - uses: changesets/action@v1
        with:
          version: npm run changeset -- version
          publish: npm run release
          commit: Version packages
          title: Version packages
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
