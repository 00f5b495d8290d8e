<% banner %>
# Step 1 of 3: the contributor's quick answer, with no model and no secret.
# A fork controls this run, so later steps take it only as a wake-up call.
name: <% intakeName %>
run-name: <% intakeRunName %>

on:
  pull_request:
    types:
      - opened
      - synchronize
      - reopened
      - edited
      - labeled
      - unlabeled
      - ready_for_review
      - closed
  merge_group:
  workflow_dispatch:
    inputs:
      <% pullRequestInput %>:
        description: The pull request to review again. Leave it empty for all that lack a status.
        type: string

permissions:
  contents: read

concurrency:
  group: sallyport-intake-${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: true

jobs:
  intake:
    name: Intake
    # A skipped run costs nothing, and still wakes the analysis.
    if: github.event_name == 'pull_request' && github.event.action != 'closed'
    runs-on: <% runner %>
    timeout-minutes: 10
    permissions:
      contents: read
      pull-requests: read # The description and the labels.
    steps:
      <% checkout %>
      - name: Check disclosure, sign-off and lane
        <% onceInstalled %>
        uses: <% sallyport %>
        with:
          command: review intake
        env:
          GITHUB_TOKEN: ${{ github.token }}
