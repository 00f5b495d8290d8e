<% banner %>
name: Sallyport <% name %>

on:<% caution %>
  <% triggers %>
  workflow_dispatch:
    inputs:
      dry_run:
        description: Print the plan and write nothing
        type: boolean
        default: false

permissions: {}

# GitHub drops a waiting run when the next one comes. These jobs keep no state, so a later run does its work.
concurrency:
  group: >-
    sallyport-<% name %>-${{ github.event_name == 'push' && github.ref_name
    || <% branch %> }}
  cancel-in-progress: false

jobs:
  <% name %>:
    name: <% title %>
    if: >-
      !github.event.repository.fork
      && (github.event_name != 'push' || github.ref == format('refs/heads/{0}', github.event.repository.default_branch))
    runs-on: <% runner %>
    timeout-minutes: 30
    permissions:
      contents: read
      <% permissions %>
    <% env %>
    outputs:
      ledger-tip: ${{ steps.sallyport.outputs.export-tip }} # Empty while the export is off.
    steps:
      <% harden %>
      <% checkout %>
      - name: <% title %>
        id: sallyport
        uses: <% sallyport %>
        with:
          command: >-
            <% command %>
            --ledger ledger.jsonl ${{ inputs.dry_run && '--dry-run' || '' }}
        env:
          GITHUB_TOKEN: ${{ github.token }}
      <% keepLedger %>

  <% exportJob %>
