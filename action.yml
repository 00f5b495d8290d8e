name: Sallyport
description: |-
  The gate between AI agents and a GitHub repository. Runs one sallyport command.
branding:
  icon: shield
  color: gray-dark
inputs:
  command:
    description: |-
      The command line after "sallyport", such as "scan --git origin/main..HEAD". Quotes group words.
      No shell reads it, so nothing is expanded.
    required: true
  working-directory:
    description: The folder in which the command runs, if not the workspace.
outputs:
  exit-code:
    description: |-
      0 passed, 1 blocked, 2 incomplete or failed. The step fails unless it is 0.
  outcome:
    description: The same in a word, passed, blocked or undecided.
  stdout:
    description: |-
      What the command printed. With "--format json", read it with fromJSON.
  passed:
    description: review intake. Whether the pull request passed intake.
  state:
    description: |-
      The review stages. The worst state, success, pending, error or failure.
  artifact:
    description: review analyze. The name under which to upload the result.
  tasks:
    description: issues event. The tasks for a model, as a JSON list.
  tasks-encoded:
    description: |-
      The same for a job's output, in a form that the runner's masks cannot match.
  has-tasks:
    description: issues event. Whether there are any.
  results:
    description: issues analyze. The checked answers, as a JSON list.
  results-encoded:
    description: |-
      The same for a job's output, in a form that the runner's masks cannot match.
  allowed:
    description: authorize. Whether the event's sender may start the agent.
  ledger-tip:
    description: |-
      Stages that write. The ledger's last hash, or nothing if no action was recorded.
  export-tip:
    description: |-
      The same, but nothing unless the settings turn the ledger's export on.
runs:
  using: node24
  main: dist/sallyport.min.cjs
