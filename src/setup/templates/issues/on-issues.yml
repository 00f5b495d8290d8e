issues:
  types: [opened, edited]
issue_comment:
  types: [created]
# Takes up deferred and missed issues.
<% onSchedule %>
workflow_dispatch:
  inputs:
    issue:
      description: The issue's number
      type: string
      required: true
    mode:
      description: The task
      type: choice
      options: [triage, follow-up, maintainer-reply, release-reply]
    instruction:
      description: What the model should look at, for a triage or a follow-up
      type: string
    <% manualSwitches %>
