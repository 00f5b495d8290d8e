- name: Install <% engineTitle %> from its lock file
  # The path is fixed, and its packages are pinned on the default branch.
  run: | # zizmor: ignore[github-env]
    cp -r <% engineFolder %> "$RUNNER_TEMP/sallyport-engine"
    cd "$RUNNER_TEMP/sallyport-engine"
    npm ci --ignore-scripts --no-audit --no-fund
    npm audit signatures
    echo "$PWD/<% engineBin %>" >> "$GITHUB_PATH"
