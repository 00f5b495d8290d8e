# In a file of its own, because GitHub disables a quiet repository's scheduled workflows with all their triggers.
name: Release platform parity, daily

on:
  schedule:
    - cron: '23 5 * * *'

permissions: {}

jobs:
  parity:
    name: Parity
    uses: ./.github/workflows/release-parity.yml
    permissions:
      contents: read
