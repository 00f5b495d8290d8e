export:
  name: Export the ledger
  needs: [<% jobs %>]
  if: ${{ !cancelled() && (<% anyTip %>) }}
  runs-on: <% runner %>
  timeout-minutes: 10
  <% auditEnvironment %>
  permissions:
    contents: read
  steps:
    <% guard %>
    <% checkout %>
    <% exports %>
