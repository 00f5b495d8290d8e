name: Bug report
description: Something does not work as it should.
labels: [<% bug %>]
body:
  - type: textarea
    id: problem
    attributes:
      label: What happened
      description: What did you do, what did you expect, and what happened instead?
    validations:
      required: true
  - type: input
    id: version
    attributes:
      label: Version
  - type: textarea
    id: logs
    attributes:
      label: Logs
      description: Remove passwords, tokens and personal data first.
      render: text
  <% areaField %>
  <% optOutField %>
