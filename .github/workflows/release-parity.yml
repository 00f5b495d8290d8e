name: Release platform parity

on:
  workflow_call:
  pull_request:
    paths: [release-targets.txt, scripts/release/**, .github/workflows/release-parity.yml]
  workflow_dispatch:

permissions: {}

concurrency:
  group: release-parity-${{ github.ref }}
  cancel-in-progress: true

jobs:
  parity:
    name: Compare the targets with gh-aw's installer
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - name: Read the installer, without running it
        run: |
          curl --fail --silent --show-error --location --retry 3 --output "$RUNNER_TEMP/installer.sh" \
            https://raw.githubusercontent.com/github/gh-aw/main/actions/setup/sh/install_threat_detect_binary.sh
          node scripts/release/check.ts parity "$RUNNER_TEMP/installer.sh"
