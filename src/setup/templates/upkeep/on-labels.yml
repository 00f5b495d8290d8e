push:
  paths: [<% labelsPath %>]
