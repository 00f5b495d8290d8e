<% banner %>
# Step 3 of 3: one comment and the status <% status %>. This job writes, and has no model and no key.
name: <% publishName %>

on: # zizmor: ignore[dangerous-triggers] The command refuses every run but our own analysis, whatever its name.
  workflow_run:
    workflows: [<% reviewName %>]
    types: [completed]

permissions:
  contents: read

# Two runs at once could both post the comment. Without "queue", GitHub drops a waiting run when the next one comes.
concurrency:
  group: sallyport-publish
  cancel-in-progress: false
  queue: max

jobs:
  publish:
    name: Publish
    if: github.event.workflow_run.conclusion != 'skipped'
    runs-on: <% runner %>
    timeout-minutes: 10
    permissions:
      actions: read # The analysis run and its artifact.
      contents: read
      pull-requests: write # The comment.
      statuses: write # The status.
    outputs:
      ledger-tip: ${{ steps.sallyport.outputs.export-tip }} # Empty while the export is off.
    steps:
      <% checkout %>
      - name: Post the result
        id: sallyport
        uses: <% sallyport %>
        with:
          command: review publish --ledger ledger.jsonl
        env:
          GITHUB_TOKEN: ${{ github.token }}
      <% keepLedger %>

  <% exportJob %>
