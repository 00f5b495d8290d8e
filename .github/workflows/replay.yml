name: Replay threat detection

on:
  workflow_dispatch:
    inputs:
      run_id:
        description: The run's number or address
        type: string
        required: true
      repository:
        description: The run's repository, as OWNER/NAME. Blank for this one
        type: string
      run_attempt:
        description: Fail unless this is the latest attempt
        type: string
      detector_source:
        description: This checkout, or a release
        type: choice
        options: [current, release]
        default: current
      detector_ref:
        description: The release's tag
        type: string
      engine:
        description: The engine, or none for the rules alone
        type: choice
        options: [copilot, claude, codex, gemini, anthropic, openai, google, none]
        default: copilot
      model:
        description: The model. Blank for the engine's default
        type: string
      custom_prompt:
        description: Further instructions for the model
        type: string
      use_awf:
        description: Run under the awf firewall, which the runner must have
        type: boolean
        default: false
      workflow_name:
        description: What the model is told, in place of the run's name
        type: string
      workflow_description:
        description: What the model is told that the workflow does
        type: string
      agent_artifact:
        description: The artifact with the agent's output
        type: string
        default: agent
      activation_artifact:
        description: The artifact with the prompt, or none
        type: string
        default: activation
      experiment_artifact:
        description: The artifact with an experiment's state
        type: string
      detection_artifact:
        description: The artifact with the original verdict, or none
        type: string
        default: detection

permissions: {}

concurrency:
  group: replay-${{ github.run_id }}

jobs:
  replay:
    name: Replay
    # For use_awf, set REPLAY_RUNNER to a runner that has gh-aw's firewall.
    runs-on: ${{ vars.REPLAY_RUNNER || 'ubuntu-24.04' }}
    timeout-minutes: 30
    # Keep the engines' keys there, and limit it to the default branch.
    environment:
      name: engines
      deployment: false
    permissions:
      actions: read # the run and its artifacts
      contents: read
    steps:
      - name: Check the choice of detector
        if: (inputs.detector_source == 'release') != (inputs.detector_ref != '')
        run: |
          echo '::error::Give detector_ref when detector_source is release, and only then.'
          exit 1
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm run setup
      - name: Install the pinned engine CLIs
        if: contains(fromJSON('["copilot", "claude", "codex", "gemini"]'), inputs.engine)
        run: .ci/install-tools
      - name: Replay
        id: replay
        env:
          GITHUB_TOKEN: ${{ github.token }}
          COPILOT_GITHUB_TOKEN: ${{ inputs.engine == 'copilot' && secrets.COPILOT_GITHUB_TOKEN || '' }}
          ANTHROPIC_API_KEY: ${{ (inputs.engine == 'claude' || inputs.engine == 'anthropic') && secrets.ANTHROPIC_API_KEY || '' }}
          OPENAI_API_KEY: ${{ (inputs.engine == 'codex' || inputs.engine == 'openai') && secrets.OPENAI_API_KEY || '' }}
          GEMINI_API_KEY: ${{ (inputs.engine == 'gemini' || inputs.engine == 'google') && secrets.GEMINI_API_KEY || '' }}
          RUN: ${{ inputs.run_id }}
          REPOSITORY: ${{ inputs.repository }}
          ATTEMPT: ${{ inputs.run_attempt }}
          RELEASE: ${{ inputs.detector_ref }}
          ENGINE: ${{ inputs.engine }}
          MODEL: ${{ inputs.model }}
          PROMPT: ${{ inputs.custom_prompt }}
          AWF: ${{ inputs.use_awf && 'yes' || '' }}
          NAME: ${{ inputs.workflow_name }}
          DESCRIPTION: ${{ inputs.workflow_description }}
          AGENT: ${{ inputs.agent_artifact }}
          ACTIVATION: ${{ inputs.activation_artifact }}
          EXPERIMENT: ${{ inputs.experiment_artifact }}
          DETECTION: ${{ inputs.detection_artifact }}
        # Exit code 1 is a threat, and so a replay that worked.
        run: |
          PATH="$PWD/.tools/bin:$PATH" node dist/sallyport.cjs replay --out="$RUNNER_TEMP/replay" \
            --repo="$REPOSITORY" --attempt="$ATTEMPT" --release="$RELEASE" ${AWF:+--awf} \
            --engine="$ENGINE" --model="$MODEL" --custom-prompt="$PROMPT" \
            --workflow-name="$NAME" --workflow-description="$DESCRIPTION" \
            --agent-artifact="$AGENT" --activation-artifact="$ACTIVATION" \
            --experiment-artifact="$EXPERIMENT" --detection-artifact="$DETECTION" \
            -- "$RUN" || [ $? -eq 1 ]
      - if: ${{ !cancelled() && steps.replay.outputs.run }}
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: replay-detection-${{ steps.replay.outputs.run }}
          path: ${{ runner.temp }}/replay/
          retention-days: 14
          overwrite: true
