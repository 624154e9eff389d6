#!/usr/bin/env bash
# Fills a folder with what a release holds for one platform: the static binary, and the licences that go with it.
#
#   hack/stage.sh VERSION OS/ARCH FOLDER
set -euo pipefail

version=$1 folder=$3
export CGO_ENABLED=0 GOOS=${2%/*} GOARCH=${2#*/}
mkdir -p "$folder"
folder=$(cd "$folder" && pwd)
cd "$(dirname "$0")/.."

go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$folder/" ./cmd/hooktrail
cp LICENSE internal/licenses/THIRD_PARTY_LICENSES "$folder/"
