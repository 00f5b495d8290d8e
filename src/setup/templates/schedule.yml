<% banner %>
# After 60 quiet days GitHub disables a public repository's scheduled workflows, with every trigger in the file.
# So the schedule stands alone here, and the end of each run starts "<% woken %>".
name: <% name %>
run-name: <% name %> ${{ github.event.schedule }}

on:
  schedule:
    <% crons %>
  <% otherTrigger %>

permissions: {}

concurrency:
  group: ${{ github.workflow }}

jobs:
  wake:
    name: Wake
    # A skipped job costs nothing, and its run still ends.
    if: <% runsIf %>
    runs-on: <% runner %>
    timeout-minutes: 1
    permissions: {}
    steps:
      - run: exit 0
