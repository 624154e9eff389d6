#!/usr/bin/env bash
# Unpacks the source of a release whose stored formats this checkout must open.
#
#   hack/released.sh COMMIT FOLDER
set -euo pipefail

release=${1:?usage: hack/released.sh COMMIT FOLDER}
folder=${2:?usage: hack/released.sh COMMIT FOLDER}
root=$(cd "$(dirname "$0")/.." && pwd)

if ! git -C "$root" cat-file -e "$release^{commit}" 2>/dev/null; then
  echo "The released commit $release is not in this checkout's history." \
    "The compatibility checks need a full clone; in a shallow one, run: git fetch --unshallow" >&2
  exit 1
fi
mkdir -p "$folder"
git -C "$root" archive "$release" | tar -x -C "$folder"
