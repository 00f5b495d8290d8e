safe-outputs:
  threat-detection:
    # engine: false # Sallyport alone. Without this line, gh-aw's own model runs too.
    steps:
      - name: Keep the inputs out of the reach of gh-aw's model
        run: mkdir "$RUNNER_TEMP/<% copy %>" && cp -R <% staging %>/threat-detection* "$RUNNER_TEMP/<% copy %>"
    post-steps:
      - name: Make room for Sallyport
        run: rm -rf <% trusted %>
      - name: Take Sallyport from the default branch
        uses: <% checkoutAction %>
        with:
          ref: ${{ github.event.repository.default_branch }}
          path: <% trusted %>
          sparse-checkout: <% folder %>
          persist-credentials: false
      <% installEngine %>
      - name: Sallyport
        uses: <% sallyport %>
        env:
          GITHUB_TOKEN: ${{ github.token }}
          HAS_PATCH: ${{ needs.agent.outputs.has_patch }}
          <% key %>
        with:
          command: gh-aw detect --config <% trusted %>/<% config %>
