<% banner %>
name: Sallyport scan

on:
  pull_request:
  merge_group:

permissions:
  contents: read

concurrency:
  group: sallyport-scan-${{ github.ref }}
  cancel-in-progress: true

jobs:
  scan:
    name: Scan
    runs-on: <% runner %>
    timeout-minutes: 20
    steps:
      <% checkout %>
      - name: Check out the change, merged into its base
        uses: <% checkoutAction %>
        with:
          path: <% change %>
          fetch-depth: 0
          persist-credentials: false
      # The pull request that adds this workflow does not find its code on the default branch yet.
      - name: Look for secrets, injection and malicious code
        if: <% isInstalled %>
        uses: <% sallyport %>
        with:
          working-directory: <% change %>
          command: |
            scan --git HEAD^1..HEAD --format github
            --config ../<% config %>
      - name: Check the workflows
        if: |-
          !cancelled() && <% isInstalled %>
        uses: <% sallyport %>
        with:
          working-directory: <% change %>
          command: |
            check --base HEAD^1 --format github
            --config ../<% config %>
