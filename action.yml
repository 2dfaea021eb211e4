name: function-sync-waves check
description: Checks Crossplane Compositions with no cluster, annotates the lines at fault, and writes the job's summary.
branding:
  icon: layers
  color: blue

inputs:
  path:
    description: The folder or file to check.
    default: .
  base:
    description: The commit to hold the edit against. It is the base of a pull request or a merge queue by default, and "" is none.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  args:
    description: More arguments for check, one a line, such as --installed or --schemas=crds.
  version:
    description: The release to run, such as v0.1.0. By default it is the one that the workflow names after the @.
  download-url:
    description: A folder with a release's archives and checksums.txt, to use in place of the action's own repository.

runs:
  using: composite
  steps:
    # Inputs pass through the environment, so that they stay text.
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/action.sh"
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_DOWNLOAD_URL: ${{ inputs.download-url }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
