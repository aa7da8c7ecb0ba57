#!/usr/bin/env bash
# hook.sh [--wheel WHEEL] ARGUMENTS runs cublas-lint for pre-commit and CI, after
# setting it up in the user's cache. It never runs sudo or apt.
#
# WHEEL is a file, a URL, or a folder that holds one; CUBLAS_LINT_WHEEL overrides
# it. With neither, the linter is built from this checkout.
set -euo pipefail
# Exit status 1 would mean that there are findings.
trap 'exit 2' EXIT

program=cublas-lint
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
export CUBLAS_LINT_APT=no
export CUBLAS_LINT_TOOLS=${CUBLAS_LINT_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/cublas-lint-tools}
# shellcheck source=tools/dev.d/setup.sh
source "$root/tools/dev.d/setup.sh"

# pre-commit shows a hook's output only when the hook has ended.
announce() {
  say "$@"
  [[ -z ${PRE_COMMIT:-} ]] || { say "$@" 2>/dev/tty; } 2>/dev/null || true
}

run_from_source() {
  [[ -x ${CUBLAS_LINT_BUILD:-$root/build}/bin/cublas-lint ]] ||
    announce "building the linter, once: about 10 minutes on two cores, and up to" \
      "3 GB in $store. With --wheel FILE or URL it takes seconds."
  exec "$root/tools/dev" lint "$@"
}

# Sets linter. A file that has changed is installed again.
install_wheel() {
  local wheel=$1 stamp=$1 prefix
  if [[ $wheel != *://* ]]; then
    [[ ! -d $wheel ]] || wheel=$(printf '%s\n' "$wheel"/cublas_lint-*.whl | sort -V | tail -n 1)
    [[ -f $wheel ]] || die "there is no wheel '$wheel'"
    wheel=$(realpath "$wheel")
    stamp=$(stat -c '%s %y' "$wheel")
  fi
  prefix=$store/wheel-$(sha256sum <<<"$wheel" | cut -c -16)
  linter=$prefix/bin/cublas-lint
  mkdir -p "$store"
  (
    flock 9
    [[ -f $prefix/.wheel && $(<"$prefix/.wheel") == "$stamp" ]] && exit
    announce "installing ${wheel##*/} in $store, once: a few seconds"
    rm -rf "$prefix"
    pip_install "$prefix" --no-deps -- "$wheel" && [[ -x $linter ]] &&
      echo "$stamp" >"$prefix/.wheel"
  ) 9>"$store/.lock" || die "could not install cublas-lint from '$wheel'"
}

# conda-forge has the headers alone; NVIDIA's wheels come with 700 MB of libraries.
supply_cuda_headers() {
  [[ $("$linter" --version) == *"CUDA headers: none"* ]] || return 0
  [[ -f $store/cuda-12.9/.packages ]] ||
    announce "getting the CUDA headers, once: under a minute"
  # If this fails, the linter says what else to do.
  local headers
  headers=$(conda_cuda_headers 12.9) || return 0
  export CUDA_PATH=$headers
}

wheel='' arguments=()
while (($#)); do
  case $1 in
  --wheel=*) wheel=${1#*=} ;;
  --wheel)
    shift
    wheel=${1:?--wheel needs a file, a folder or a URL}
    ;;
  *) arguments+=("$1") ;;
  esac
  shift
done
wheel=${CUBLAS_LINT_WHEEL:-$wheel}

[[ -n $wheel ]] || run_from_source "${arguments[@]}"
install_wheel "$wheel"
[[ ${arguments[*]} == *--cuda-path* ]] || supply_cuda_headers
exec "$linter" "${arguments[@]}"
