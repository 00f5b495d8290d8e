push:
  # prettier-ignore
  branches: ["**"]
  paths: [<% labelsPath %>]
