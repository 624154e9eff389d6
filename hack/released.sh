#!/usr/bin/env bash
# Unpacks the source of the release that this checkout must stay compatible with.
#
#   hack/released.sh FOLDER
set -euo pipefail

release=35ff4ca4bcf4d856e5ba6766d4a0567a3e5ff3a4

folder=${1:?usage: hack/released.sh FOLDER}
root=$(cd "$(dirname "$0")/.." && pwd)

if ! git -C "$root" cat-file -e "$release^{commit}" 2>/dev/null; then
  echo "The released commit $release is not in this checkout's history." \
    "The compatibility checks need a full clone; in a shallow one, run: git fetch --unshallow" >&2
  exit 1
fi
mkdir -p "$folder"
git -C "$root" archive "$release" | tar -x -C "$folder"
