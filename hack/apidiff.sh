#!/usr/bin/env bash
# Fails if a Go module's exported API has changed incompatibly. Internal packages are left out.
#
#   hack/apidiff.sh OLD_FOLDER NEW_FOLDER
set -euo pipefail

apidiff=v0.0.0-20261121134650-e1094eeca1b5

old=${1:?usage: hack/apidiff.sh OLD_FOLDER NEW_FOLDER}
new=${2:?usage: hack/apidiff.sh OLD_FOLDER NEW_FOLDER}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

GOBIN=$work go install "golang.org/x/exp/cmd/apidiff@$apidiff"

# export_api FOLDER FILE
export_api() { (cd "$1" && "$work/apidiff" -m -w "$2" "$(go list -m)"); }
export_api "$old" "$work/old"
export_api "$new" "$work/new"

# apidiff exits with 0 whatever it finds. Its standard error lists every package that it leaves out.
if ! changes=$("$work/apidiff" -m -incompatible "$work/old" "$work/new" 2>"$work/log"); then
  cat "$work/log" >&2
  exit 1
fi
if [[ -n $changes ]]; then
  printf 'The exported API has changed incompatibly:\n%s\n' "$changes" >&2
  exit 1
fi
