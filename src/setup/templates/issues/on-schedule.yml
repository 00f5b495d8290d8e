workflow_run:
  workflows: [<% scheduleName %>]
  types: [completed]
