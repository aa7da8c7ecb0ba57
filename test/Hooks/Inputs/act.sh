#!/usr/bin/env bash
# act.sh FOLDER runs the workflows here on this machine, with the repository
# FOLDER/cublas-lint in place of the manual's OWNER/cublas-lint@REVISION. act gets
# no network and no Docker, so that it reaches nothing outside the test.
set -euo pipefail

exec unshare -rn env ACT_DISABLE_VERSION_CHECK=1 XDG_CONFIG_HOME="$1/config" \
  DOCKER_HOST="unix://$1/no-docker" \
  act push --platform ubuntu-latest=-self-hosted --no-cache-server \
  --container-daemon-socket - --action-cache-path "$1/act" \
  --local-repository "OWNER/cublas-lint@REVISION=$1/cublas-lint" 2>&1
