<% banner %>
# Step 2 of 3: the rules, then a model. This job reads a stranger's change as git objects,
# never checks it out or runs it, and cannot write.
name: <% reviewName %>
run-name: <% reviewRunName %>

on: # zizmor: ignore[dangerous-triggers] It runs the default branch's code with a token that only reads.
  workflow_run:
    workflows: [<% intakeName %>, <% scheduleName %>]
    types: [completed]

permissions:
  contents: read

# A fork's runs take turns, so that each can reuse the last one's answer. A merge queue asks no model and need not wait.
# Without "queue", GitHub drops a waiting run when the next one comes.
concurrency:
  group: >-
    sallyport-review-${{ github.event.workflow_run.event == 'merge_group' && github.event.workflow_run.head_sha
    || github.event.workflow_run.head_repository.id }}
  cancel-in-progress: false
  queue: max

jobs:
  analyze:
    name: Analyse
    # The schedule's workflow also hears of pushes, and skips its job unless they are forced.
    if: >-
      github.event.workflow_run.name != '<% scheduleName %>' ||
      github.event.workflow_run.event != 'push' || github.event.workflow_run.conclusion != 'skipped'
    runs-on: <% runner %>
    timeout-minutes: 120
    <% keyEnvironment %>
    permissions:
      actions: read # Other runs, for the daily caps.
      contents: read
      pull-requests: read # The description, the labels and the last verdict.
      statuses: read # Heads that still lack a status.
    steps:
      <% modelCheckout %>
      <% installEngine %>
      - name: Review the change
        id: sallyport
        uses: <% sallyport %>
        with:
          command: review analyze --out <% reviewFile %>
        env:
          GITHUB_TOKEN: ${{ github.token }}
          <% key %>
      - name: Hand the result on
        uses: <% uploadAction %>
        with:
          name: ${{ steps.sallyport.outputs.artifact }}
          path: <% reviewFile %>
          overwrite: true
          retention-days: 7
