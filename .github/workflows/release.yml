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
      # npm trusts this workflow's identity in place of a token, and signs each package's provenance with it.
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v5
        with:
          # Its npm is new enough for trusted publishing, which needs 11.5.1.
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
          NPM_CONFIG_PROVENANCE: true
