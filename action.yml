name: cublas-lint
description: Finds misuse of NVIDIA cuBLAS, and annotates the lines.

inputs:
  paths:
    description: The files and folders to lint, one a line.
    default: .
  build-dir:
    description: The folder of compile_commands.json, if it is not found unaided.
  baseline:
    description: A file from --write-baseline, whose findings are left out.
  diff:
    description: A git revision. Only what changed since is reported.
  options:
    description: More arguments for cublas-lint, one a line.
  sarif:
    description: A file to write the findings to as SARIF.
  fail-on-findings:
    description: Whether findings fail the step. Code that was not analysed always does.
    default: "true"
  executable:
    description: An installed cublas-lint. Without it or a wheel, the action builds its own.
  wheel:
    description: The wheel of cublas-lint to install, as a file, a folder or a URL.

runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/tools/packaging/action.sh"'
      env:
        LINT_PATHS: ${{ inputs.paths }}
        LINT_BUILD_DIR: ${{ inputs.build-dir }}
        LINT_BASELINE: ${{ inputs.baseline }}
        LINT_DIFF: ${{ inputs.diff }}
        LINT_OPTIONS: ${{ inputs.options }}
        LINT_SARIF: ${{ inputs.sarif }}
        LINT_FAIL_ON_FINDINGS: ${{ inputs.fail-on-findings }}
        LINT_EXECUTABLE: ${{ inputs.executable }}
        LINT_WHEEL: ${{ inputs.wheel }}
