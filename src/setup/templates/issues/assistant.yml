<% banner %>
# The job that runs a model cannot write, and the jobs that write run no model.
name: Sallyport <% subject %>

on: # zizmor: ignore[dangerous-triggers] It takes nothing from the run that starts it.
  <% triggers %>

permissions: {}

# A reporter's runs take turns, because they are counted. GitHub drops a waiting run when the next one comes, which then
# does the work of both. Other people's runs need no turn, and each have a group of their own.
concurrency:
  group: >-
    sallyport-<% subject %>-${{ <% number %> || inputs.issue || 'schedule' }}-${{
    github.event.issue && github.event.sender.id != github.event.issue.user.id && github.run_id || 'turn' }}
  cancel-in-progress: false

jobs:
  event:
    name: Choose the tasks
    if: >-
      <% condition %>
    runs-on: <% runner %>
    timeout-minutes: 10
    permissions:
      contents: read
      <% eventPermissions %>
    outputs:
      tasks: ${{ steps.sallyport.outputs.tasks-encoded }}
      has-tasks: ${{ steps.sallyport.outputs.has-tasks }}
      ledger-tip: ${{ steps.sallyport.outputs.export-tip }} # Empty while the export is off.
    steps:
      <% harden %>
      <% checkout %>
      - name: Handle the event
        id: sallyport
        uses: <% sallyport %>
        with:
          command: <% eventCommand %> --ledger ledger.jsonl
        env:
          GITHUB_TOKEN: ${{ github.token }}
          SALLYPORT_AI: ${{ vars.SALLYPORT_AI }}
      <% keepLedger %>

  # <% firewallPolicy %> names the hosts that this runner can reach.
  analyze:
    name: Analyse
    if: needs.event.outputs.has-tasks == 'true' && !vars.<% runnerVariable %>
    runs-on: <% firewallRunner %>
    <% analyze %>

  # For accounts without the firewall runner. It is a job of its own because Harden-Runner
  # starts before the first step, whatever its own step's condition.
  analyze-fallback:
    name: Analyse behind Harden-Runner
    if: needs.event.outputs.has-tasks == 'true' && vars.<% runnerVariable %>
    runs-on: ${{ vars.<% runnerVariable %> || 'ubuntu-24.04' }}
    <% analyzeFallback %>

  # Also after a failed analysis, to mark it.
  apply:
    name: Check and post the answers
    needs: [event, analyze, analyze-fallback]
    if: ${{ !cancelled() && needs.event.outputs.has-tasks == 'true' }}
    runs-on: <% runner %>
    timeout-minutes: 10
    permissions:
      contents: read
      <% applyPermissions %>
    outputs:
      ledger-tip: ${{ steps.sallyport.outputs.export-tip }} # Empty while the export is off.
    steps:
      <% harden %>
      <% checkout %>
      - name: Apply the answers
        id: sallyport
        uses: <% sallyport %>
        with:
          command: issues apply --ledger ledger.jsonl
        env:
          GITHUB_TOKEN: ${{ github.token }}
          SALLYPORT_TASKS: ${{ needs.event.outputs.tasks }}
          SALLYPORT_RESULTS: ${{ needs.analyze.result == 'skipped' && needs.analyze-fallback.outputs.results || needs.analyze.outputs.results }}
      <% keepLedger %>

  <% exportJob %>
