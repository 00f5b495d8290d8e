name: Detection statistics

on:
  schedule:
    - cron: '23 3 * * *'
  workflow_dispatch:
    inputs:
      date:
        description: The day in UTC, as YYYY-MM-DD. Blank for yesterday
        type: string
      target_repo:
        description: The repository, as OWNER/NAME. Blank for the variable STATS_REPOSITORY, or else github/gh-aw
        type: string
      fetch_results:
        description: Download the verdicts
        type: boolean
        default: true
      max_requests:
        description: The most requests to GitHub
        type: string
        default: '3000'

permissions: {}

# Two collections at once would share a quota and trip GitHub's secondary limits.
concurrency:
  group: detection-stats

jobs:
  collect:
    name: Collect
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    permissions:
      actions: read # runs, jobs and artifacts
      contents: read
      issues: read # gh-aw's tracking issue
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm run setup
      - run: node dist/sallyport.cjs stats
        env:
          # The workflow's own token is enough for about 300 detection jobs. For more, set the secret STATS_TOKEN.
          GH_TOKEN: ${{ secrets.STATS_TOKEN || github.token }} # zizmor: ignore[secrets-outside-env] It only reads.
          TARGET_REPO: ${{ inputs.target_repo || vars.STATS_REPOSITORY || 'github/gh-aw' }}
          TARGET_DATE: ${{ inputs.date }}
          FETCH_RESULTS: ${{ github.event.inputs.fetch_results }}
          MAX_REQUESTS: ${{ inputs.max_requests }}
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: detection-stats-${{ github.run_id }}
          path: detection-stats/
          if-no-files-found: error
          overwrite: true

  publish:
    name: Publish
    needs: collect
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: read
      issues: write # the report
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm run setup
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: detection-stats-${{ github.run_id }}
          path: ${{ runner.temp }}/stats
      - run: node dist/sallyport.cjs stats publish --ledger ledger.jsonl "$RUNNER_TEMP/stats/stats.json"
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: ledger-${{ github.run_attempt }}
          path: ledger.jsonl
          if-no-files-found: ignore
