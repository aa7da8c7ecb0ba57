#!/usr/bin/env bash
# without.sh FOLDER... -- COMMAND runs COMMAND as on a machine where those folders
# are empty, and CUDA_PATH is not set.
set -euo pipefail

# shellcheck disable=SC2016
exec env -u CUDA_PATH unshare -rm bash -ec '
  while [[ $1 != -- ]]; do
    [[ ! -d $1 ]] || mount -t tmpfs none "$1"
    shift
  done
  exec "${@:2}"' without "$@"
