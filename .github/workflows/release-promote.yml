name: Promote a release

on:
  workflow_dispatch:
    inputs:
      tag:
        description: The prerelease to make the latest release, such as v0.1.0
        required: true

permissions: {}

concurrency:
  group: release-promote

jobs:
  promote:
    name: Verify and promote
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    environment: release-promote
    permissions:
      contents: write # Marks the release as the latest.
      attestations: read # Its provenance.
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@820762786026740c76f36085b0efc47a31fe5020 # v7.0.0
        with:
          node-version: 24
          package-manager-cache: false
      - name: Verify the published assets and the action, then promote them
        shell: bash
        env:
          TAG: ${{ inputs.tag }}
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
        run: |
          refuse() {
            echo "::error::$1"
            exit 1
          }
          [[ $TAG =~ ^v[0-9]+\.[0-9]+\.[0-9]+$ ]] || refuse 'Give a tag such as v0.1.0.'
          state=$(gh release view "$TAG" --json isPrerelease --jq .isPrerelease)
          [[ $state == true ]] || refuse "$TAG is not a prerelease, so there is nothing to promote."

          gh release download "$TAG" --dir release
          node scripts/release/check.ts checksums release
          # Notes that were edited in a browser have CRLF.
          notes=$(gh release view "$TAG" --json body --jq .body | tr -d '\r')
          diff <(grep -E '^[0-9a-f]{64}  ' <<< "$notes" | sort) <(cd release && sha256sum -- * | sort) ||
            refuse "The assets of $TAG are not those that its notes record. Release a new version."
          # Whoever can replace an asset can edit the notes too, but cannot sign as the release workflow.
          for asset in release/*; do
            gh attestation verify "$asset" --repo "$GH_REPO" --source-ref "refs/tags/$TAG" \
              --signer-workflow "$GH_REPO/.github/workflows/release.yml"
          done

          # Users run the commit that the notes pin, or its tag. Both must hold exactly the signed archive's files.
          git init --quiet "$RUNNER_TEMP/action"
          tar -xzf release/sallyport-action.tar.gz -C "$RUNNER_TEMP/action"
          cd "$RUNNER_TEMP/action"
          git add --all
          git -c 'credential.helper=!gh auth git-credential' \
            fetch --quiet --depth=1 "$GITHUB_SERVER_URL/$GH_REPO" "refs/tags/action-$TAG" ||
            refuse "The tag action-$TAG is missing. Release a new version."
          [[ $(git rev-parse 'FETCH_HEAD^{tree}') == "$(git write-tree)" ]] ||
            refuse "The tag action-$TAG does not hold the action that was built for $TAG. Release a new version."
          pins=$(grep -oiE '[a-z0-9_.-]+/[a-z0-9_.-]+@[0-9a-f]{40}' <<< "$notes" | sort -u || true)
          [[ $pins == "$GH_REPO@$(git rev-parse 'FETCH_HEAD^{commit}')" ]] ||
            refuse "The notes of $TAG must pin the commit of action-$TAG, and no other."

          gh release edit "$TAG" --prerelease=false --latest
