name: checkout
description: Fetches from the GitHub stand-in with the job's token.
inputs:
  ref: { description: The revision }
  path: { description: A folder in the workspace, default: . }
  fetch-depth: { description: 0 for all, default: "1" }
  sparse-checkout: { description: One folder }
  persist-credentials: { description: Never kept here }
runs:
  using: composite
  steps:
    - shell: bash
      env:
        REVISION: ${{ inputs.ref || env.MERGE_COMMIT || github.sha }}
        PLACE: ${{ inputs.path }}
        DEPTH: ${{ inputs.fetch-depth }}
        FOLDER: ${{ inputs.sparse-checkout }}
      run: |
        mkdir -p "$PLACE" && cd "$PLACE"
        git init --quiet
        if [[ $DEPTH != 0 ]]; then shallow=--depth=$DEPTH; fi
        git -c "http.extraHeader=Authorization: Bearer $JOB_TOKEN" fetch --quiet $shallow \
          "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git" "$REVISION"
        if [[ $FOLDER ]]; then git sparse-checkout set "$FOLDER"; fi
        git checkout --quiet FETCH_HEAD
