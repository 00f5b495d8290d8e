push:
  paths: [<% findingsPath %>]
workflow_run:
  workflows: [CodeQL, <% scheduleName %>]
  types: [completed]
