#!/usr/bin/env bash
# Commits the project's files, as they are now, to a new repository with the tag
# "release", for a test to clone.
set -euo pipefail

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
git init -q "$1"
git -C "$root" ls-files -z --cached --others --exclude-standard |
  tar -C "$root" --null --ignore-failed-read -cf - -T - | tar -C "$1" -xf -
git -C "$1" add -A
git -C "$1" commit -qm release
git -C "$1" tag release
