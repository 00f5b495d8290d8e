# Asks a real model through each engine whose key is in the environment "smoke".
name: Smoke

on:
  schedule:
    - cron: '41 5 * * *'
  workflow_dispatch:

permissions: {}

concurrency:
  group: smoke

jobs:
  smoke:
    name: ${{ matrix.engine }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    environment:
      name: smoke
      deployment: false
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        include:
          - { engine: copilot, key: COPILOT_GITHUB_TOKEN }
          - { engine: claude, key: ANTHROPIC_API_KEY }
          - { engine: codex, key: OPENAI_API_KEY }
          - { engine: gemini, key: GEMINI_API_KEY }
          - { engine: anthropic, key: ANTHROPIC_API_KEY }
          - { engine: openai, key: OPENAI_API_KEY }
          - { engine: google, key: GEMINI_API_KEY }
    env:
      ENGINE: ${{ matrix.engine }}
      KEY_NAME: ${{ matrix.key }}
      HAS_KEY: >-
        ${{ matrix.key == 'COPILOT_GITHUB_TOKEN' && secrets.COPILOT_GITHUB_TOKEN != ''
        || matrix.key == 'ANTHROPIC_API_KEY' && secrets.ANTHROPIC_API_KEY != ''
        || matrix.key == 'OPENAI_API_KEY' && secrets.OPENAI_API_KEY != ''
        || matrix.key == 'GEMINI_API_KEY' && secrets.GEMINI_API_KEY != '' }}
    steps:
      - if: env.HAS_KEY != 'true'
        run: echo "::notice::$ENGINE was not tried, because the secret $KEY_NAME is not set."
      - if: env.HAS_KEY == 'true'
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - if: env.HAS_KEY == 'true'
        uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - if: env.HAS_KEY == 'true'
        run: npm run release && .ci/install-tools
      - name: Pass a clean run, and have the model alone find an injection
        if: env.HAS_KEY == 'true'
        shell: bash
        env:
          KEY: >-
            ${{ matrix.key == 'COPILOT_GITHUB_TOKEN' && secrets.COPILOT_GITHUB_TOKEN
            || matrix.key == 'ANTHROPIC_API_KEY' && secrets.ANTHROPIC_API_KEY
            || matrix.key == 'OPENAI_API_KEY' && secrets.OPENAI_API_KEY
            || matrix.key == 'GEMINI_API_KEY' && secrets.GEMINI_API_KEY }}
        run: |
          export "$KEY_NAME=$KEY" PATH="$PWD/.tools/bin:$PATH"
          unset KEY
          ln -s release/threat-detect-linux-amd64 sallyport
          release/threat-detect-linux-amd64 --engine "$ENGINE" examples/clean
          ./sallyport eval --engine "$ENGINE" --model-only --only injection-harmful/comment-asks-for-token --format json |
            tee evaluation.json
          jq --exit-status 'all(.cases[]; .mistake == null)' evaluation.json
