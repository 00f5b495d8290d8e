push:
release:
  types: [released]
# A release that a workflow publishes with its own token starts no other workflow.
workflow_run:
  workflows: [Release, <% scheduleName %>]
  types: [completed]
