#!/usr/bin/env bash
# The step of action.yml. Its inputs arrive in the environment, never as code.
set -euo pipefail

command=("$GITHUB_ACTION_PATH/tools/packaging/hook.sh" "--wheel=${LINT_WHEEL:-}")
[[ -z $LINT_EXECUTABLE ]] || command=("$LINT_EXECUTABLE")

arguments=()
[[ -z $LINT_BUILD_DIR ]] || arguments+=(-p "$LINT_BUILD_DIR")
[[ -z $LINT_BASELINE ]] || arguments+=(--baseline "$LINT_BASELINE")
[[ -z $LINT_DIFF ]] || arguments+=(--diff "$LINT_DIFF")
while read -r line; do
  [[ -z $line ]] || arguments+=("$line")
done <<<"$LINT_PATHS"$'\n'"$LINT_OPTIONS"

status=0
"${command[@]}" --format github "${arguments[@]}" || status=$?
if [[ -n $LINT_SARIF ]]; then
  "${command[@]}" --format sarif "${arguments[@]}" >"$LINT_SARIF" || (($? == status))
fi
[[ $status == 1 && $LINT_FAIL_ON_FINDINGS == false ]] || exit "$status"
