name: Feature request
description: Something that the project does not do yet.
labels: [<% enhancement %>]
body:
  - type: textarea
    id: need
    attributes:
      label: What you need
      description: What are you trying to do, and what stands in the way?
    validations:
      required: true
  <% areaField %>
  <% optOutField %>
