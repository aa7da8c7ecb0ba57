# shellcheck shell=bash disable=SC2154
# The formatters and linters. Sourced by tools/dev, which sets their variables.

# Sorts FILES, or all that git does not ignore, into cxx, python, shell, yaml and workflows.
select_files() {
  local file files=()
  (($#)) && mapfile -d '' files < <(realpath -z --relative-to="$root" "$@")
  cd "$root" || exit
  cxx=() python=() shell=() yaml=() workflows=()
  while IFS= read -r -d '' file; do
    [[ -f $file ]] || continue
    case $file in
    *.py) python+=("$file") ;;
    *.sh | tools/dev | .ci/*) shell+=("$file") ;;
    .github/workflows/*) yaml+=("$file") workflows+=("$file") ;;
    *.yml | *.yaml) yaml+=("$file") ;;
    # Inputs of the linter are faulty on purpose, and their lines are counted.
    */Inputs/*) ;;
    *.c | *.cpp | *.cu | *.h) grep -q '// RUN:' "$file" || cxx+=("$file") ;;
    esac
  done < <(git ls-files -z --cached --others --exclude-standard -- "${files[@]}")
}

# on_files ARRAY COMMAND runs COMMAND on the files in ARRAY, if there are any.
on_files() {
  local -n selected=$1
  shift
  ((${#selected[@]})) || return 0
  say "${1##*/} on ${#selected[@]} files"
  "$@" "${selected[@]}" || failed+=("${1##*/}")
}

# A folder's scripts import each other, and two folders may use the same names.
type_check() {
  local folder status=0 strictness
  for folder in $(dirname "$@" | sort -u); do
    strictness=(--strict)
    [[ $folder == test* ]] && strictness=(--ignore-missing-imports)
    mapfile -t scripts < <(find "$folder" -maxdepth 1 -name '*.py' ! -name 'lit.*')
    ((${#scripts[@]})) || continue
    "$linters/mypy" --no-error-summary "${strictness[@]}" "${scripts[@]}" || status=1
  done
  return "$status"
}

# Prints what the compiler is given for each file: itself, or the unity source
# that includes it. Headers are checked through those.
translation_units() {
  local file
  for file; do
    if grep -qF "\"file\": \"$root/$file\"" "$build/compile_commands.json"; then
      echo "$file"
    else
      grep -rlF --include='unity_*' "\"$root/$file\"" "$build"/{lib,tools,test} || true
    fi
  done | sort -u
}

tidy() {
  translation_units "$@" | xargs -r -d '\n' -n 1 -P "$jobs" "$llvm/bin/clang-tidy" \
    -p "$build" --quiet --warnings-as-errors='*' --extra-arg=-fno-caret-diagnostics
}

check_style() {
  configure_tests
  setup_linters
  select_files "$@"
  failed=()
  on_files cxx "$llvm/bin/clang-format" --dry-run --Werror
  on_files python "$linters/ruff" format --quiet --diff
  on_files python "$linters/ruff" check --quiet
  on_files python type_check
  on_files shell "$linters/shellcheck" --external-sources
  on_files yaml "$linters/yamllint" --strict -d '{extends: relaxed, rules: {line-length: {max: 100}}}'
  on_files workflows "$linters/actionlint" -shellcheck "$linters/shellcheck"
  # clang-tidy reads the generated headers.
  (($#)) || compile
  on_files cxx tidy
  ((${#failed[@]} == 0)) || {
    say "failed: ${failed[*]}"
    exit 1
  }
}

format() {
  setup_llvm
  setup_linters
  select_files "$@"
  failed=()
  on_files cxx "$llvm/bin/clang-format" -i
  on_files python "$linters/ruff" check --quiet --select I --fix
  on_files python "$linters/ruff" format --quiet
  local listed
  listed=$(python3 tools/dev.d/list_checks.py docs) && echo "$listed" >docs/checks.md
  ((${#failed[@]} == 0))
}
