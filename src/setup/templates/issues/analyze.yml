needs: event
timeout-minutes: 35
<% keyEnvironment %>
permissions:
  contents: read # Without it the firewall loads no policy.
  discussions: read # What the model reads.
  issues: read # What the model reads.
env:
  NODE_USE_SYSTEM_CA: 1 # The firewall ends TLS with a certificate of its own.
outputs:
  results: ${{ steps.sallyport.outputs.results-encoded }}
steps:
  <% guard %>
  - name: Check out the default branch
    uses: <% checkoutAction %>
    with:
      persist-credentials: false
  - name: Check that the network block holds
    uses: <% sallyport %>
    with:
      command: >-
        probe
        --blocked "${{ vars.SALLYPORT_PROBE_BLOCKED || 'https://example.com' }}"
        --reachable "${{ vars.SALLYPORT_PROBE_REACHABLE || format('{0}/rate_limit', github.api_url) }}"
        --pause "${{ vars.SALLYPORT_PROBE_PAUSE || 5 }}"
  <% installEngine %>
  - name: Ask the model
    id: sallyport
    uses: <% sallyport %>
    with:
      command: issues analyze
    env:
      GITHUB_TOKEN: ${{ github.token }}
      SALLYPORT_TASKS: ${{ needs.event.outputs.tasks }}
      <% key %>
