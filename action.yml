name: Udon review
description: Shows what a pull request changes in compiled Udon programs, in one comment that is kept up to date
inputs:
  options:
    description: Options for `udonasm git diff`, separated by spaces
    default: ""
runs:
  using: composite
  steps:
    # Every value reaches the scripts as a variable, so none of it is read as code.
    - name: Install udonasm
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/install"'
      env:
        GH_TOKEN: ${{ github.token }}
        RELEASES: ${{ github.action_repository }}
    - name: Review the programs
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/review"'
      env:
        GH_TOKEN: ${{ github.token }}
        NUMBER: ${{ github.event.pull_request.number }}
        BASE: ${{ github.event.pull_request.base.sha }}
        HEAD: ${{ github.event.pull_request.head.sha }}
        OPTIONS: ${{ inputs.options }}
