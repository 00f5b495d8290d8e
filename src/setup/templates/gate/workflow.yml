<% banner %>
# The job with the agent cannot write, and the job that writes runs no model.
# The agent itself is yours to choose, in <% agentFolder %>/action.yml.
name: Sallyport gate

on:
  issues:
    types: [labeled]
  workflow_dispatch:
    inputs:
      task:
        description: What the agent should do
        type: string
        required: true

permissions: {}

# A waiting run gives way only to a later one for the same issue and label.
concurrency:
  group: sallyport-gate-${{ github.event.issue.number || github.run_id }}-${{ github.event.label.id }}
  cancel-in-progress: false

jobs:
  # An issue form sets labels in its reporter's name, so a label alone proves nothing. This job has no secret.
  authorize:
    name: Ask who started this
    if: >-
      github.ref_name == github.event.repository.default_branch &&
      (github.event_name == 'workflow_dispatch' ||
      github.event.label.name == (vars.<% labelVariable %> || '<% label %>'))
    runs-on: <% runner %>
    timeout-minutes: 5
    permissions:
      contents: read
    outputs:
      allowed: ${{ steps.sallyport.outputs.allowed }}
    steps:
      <% checkout %>
      - name: Look up their role
        id: sallyport
        uses: <% sallyport %>
        with:
          command: authorize
        env:
          GITHUB_TOKEN: ${{ github.token }}

  agent:
    name: Let the agent work
    needs: authorize
    if: needs.authorize.outputs.allowed == 'true'
    runs-on: <% runner %>
    timeout-minutes: 60
    <% agentEnvironment %>
    permissions:
      contents: read
    outputs:
      # The runner drops an output that holds a secret of its job, however short, so no output here has ASCII in it.
      changed: ${{ steps.pack.outputs.changed && '✓' }}
    steps:
      - name: Check out the default branch
        uses: <% checkoutAction %>
        with:
          persist-credentials: false
      <% writeTask %>
      - name: Keep Sallyport out of the checkout that the agent edits
        run: cp -R <% folder %> "$RUNNER_TEMP/<% copy %>"
      - name: Run the agent
        uses: ./<% agentFolder %>
        with:
          key: ${{ secrets.<% agentKey %> }}
          task: <% taskFile %>
          text: <% result %>/<% textFile %>
      - name: Pack the commits and the text
        id: pack
        env:
          RESULT: <% result %>
        run: |
          git add --all
          if ! git diff --cached --quiet; then
            title=$(grep -s -m 1 '[[:alnum:]]' "$RESULT/<% textFile %>" || echo "Apply the agent's changes")
            git -c user.name='github-actions[bot]' -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
              commit --quiet --no-verify --message "${title#\# }"
          fi
          if [[ $(git rev-list --count "$GITHUB_SHA..HEAD") == 0 ]]; then
            echo "::notice::The agent changed nothing."
            exit
          fi
          if [[ ! -s $RESULT/<% textFile %> ]]; then git log -1 --format=%B > "$RESULT/<% textFile %>"; fi
          git bundle create --quiet "$RESULT/<% bundleFile %>" "$GITHUB_SHA..HEAD"
          echo changed=true >> "$GITHUB_OUTPUT"
      - name: Put Sallyport and its settings back
        if: steps.pack.outputs.changed == 'true'
        run: rm -rf <% folder %> && cp -R "$RUNNER_TEMP/<% copy %>" <% folder %>
      # Whoever reads the repository can download the artifact. An agent's shell could undo this step, so it decides nothing.
      - name: Keep secrets out of the artifact
        if: steps.pack.outputs.changed == 'true'
        uses: <% sallyport %>
        with:
          command: >-
            detect --engine none --config <% config %>
            --patch <% result %>/<% bundleFile %>
            --publish <% result %>/<% textFile %>
      - name: Hand the work on
        if: steps.pack.outputs.changed == 'true'
        uses: <% uploadAction %>
        with:
          name: sallyport-work
          # Whatever else the agent left in that folder was not read.
          path: |
            <% result %>/<% bundleFile %>
            <% result %>/<% textFile %>
          overwrite: true
          retention-days: 1

  # A fresh runner, on which nothing of the agent's is checked out or run.
  detect:
    name: Judge the work
    needs: agent
    if: needs.agent.outputs.changed != ''
    runs-on: <% runner %>
    timeout-minutes: 30
    <% keyEnvironment %>
    permissions:
      contents: read
    outputs:
      judged: ${{ steps.digest.outputs.judged }}
    steps:
      - name: Check out the default branch
        uses: <% checkoutAction %>
        with:
          persist-credentials: false
      <% fetchWork %>
      <% writeTask %>
      - name: Record what is judged
        id: digest
        working-directory: <% result %>
        shell: bash
        run: |
          digest=$(sha256sum <% bundleFile %> <% textFile %> | sha256sum)
          # One letter from U+0100 on for each digit.
          for ((at = 0; at < 64; at++)); do letters+="\xc4\x8${digest:at:1}"; done
          printf 'judged=%b\n' "$letters" >> "$GITHUB_OUTPUT"
      <% installEngine %>
      - name: Look for injection, secrets and malicious changes
        id: sallyport
        uses: <% sallyport %>
        with:
          command: >-
            detect --engine <% engine %> --config <% config %>
            --untrusted <% taskFile %>
            --patch <% result %>/<% bundleFile %>
            --publish <% result %>/<% textFile %>
        <% keyEnv %>

  propose:
    name: Open a draft pull request
    needs: detect
    if: needs.detect.result == 'success'
    runs-on: <% runner %>
    timeout-minutes: 10
    permissions:
      contents: write # A new sallyport/ branch.
      issues: read # The hour's writes, for the gate's limits.
      pull-requests: write # The draft.
    outputs:
      ledger-tip: ${{ steps.sallyport.outputs.export-tip }} # Empty while the export is off.
    steps:
      <% checkout %>
      <% fetchWork %>
      - name: Publish what was judged
        id: sallyport
        uses: <% sallyport %>
        with:
          command: >-
            propose <% result %> --judged "${{ needs.detect.outputs.judged }}"
            --issue "${{ github.event.issue.number }}" --ledger ledger.jsonl
        env:
          GITHUB_TOKEN: ${{ github.token }}
      <% keepLedger %>

  <% exportJob %>
