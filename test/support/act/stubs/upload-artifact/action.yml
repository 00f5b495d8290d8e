name: upload-artifact
description: Copies to the run's folder, from which the harness hands the files to the stand-in.
inputs:
  name: { description: The artifact's name }
  path: { description: 'One folder, or files of one folder on a line each' }
  overwrite: { description: Always }
  retention-days: { description: Ignored }
runs:
  using: composite
  steps:
    - shell: bash
      env:
        NAME: ${{ inputs.name }}
        SOURCE: ${{ inputs.path }}
      run: |
        mkdir -p "$ARTIFACTS/$NAME"
        if [[ -d $SOURCE ]]; then SOURCE+=/.; fi
        while read -r path; do [[ -z $path ]] || cp -r "$path" "$ARTIFACTS/$NAME"; done <<< "$SOURCE"
