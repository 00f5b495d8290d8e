discussion:
  types: [created]
# Takes up discussions that were over a limit, or whose run was lost.
<% onSchedule %>
workflow_dispatch:
  inputs:
    issue:
      description: The discussion's number
      type: string
      required: true
    mode:
      description: The task
      type: choice
      options: [discussion-answer]
    <% manualSwitches %>
