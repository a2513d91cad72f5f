name: truthmark
description: Annotate the doc lines that a change made false.
branding:
  icon: check-circle
  color: green

inputs:
  command:
    description: "`check` or `drift`. The default is `check` if the repository has a config."
    default: ""
  base:
    description: The ref to compare with. The default is the pull request's base, the default branch, or on that branch the commit before the push.
    default: ""
  all:
    description: Audit the docs as they stand with `drift --all`, as for a schedule.
    default: "false"
  new-only:
    description: Fail only on findings that the base did not have.
    default: "false"
  strict:
    description: Fail on reviews too.
    default: "false"
  sarif-file:
    description: Also write the findings to this file as SARIF.
    default: ""
  working-directory:
    description: A folder in the checkout.
    default: .

runs:
  using: composite
  steps:
    - name: Find or download truthmark
      id: build
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh" >> "$GITHUB_OUTPUT"

    - name: Restore an earlier build
      if: steps.build.outputs.key != ''
      id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/truthmark
        key: ${{ steps.build.outputs.key }}

    - name: Build truthmark
      if: steps.build.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      # From the action's folder, so that the checkout's Cargo and rustup settings do not apply.
      working-directory: ${{ github.action_path }}
      env:
        RUSTUP_TOOLCHAIN: ${{ steps.build.outputs.toolchain }}
      run: cargo install --locked --path crates/truthmark --root "$RUNNER_TEMP/truthmark"

    - name: Save the build
      if: steps.build.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/truthmark
        key: ${{ steps.build.outputs.key }}

    - name: Run truthmark
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Values reach the script as variables, so none is read as shell code.
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_ALL: ${{ inputs.all }}
        INPUT_NEW_ONLY: ${{ inputs.new-only }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        EVENT_BASE: ${{ github.event.merge_group.base_sha || github.event.before }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: bash "$GITHUB_ACTION_PATH/action/run.sh"
