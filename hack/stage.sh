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
cp LICENSE "$folder/"

shopt -s nullglob nocaseglob
{
  echo "std $(go env GOVERSION) $(go env GOROOT)"
  go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/hooktrail |
    LC_ALL=C sort -u
} | while read -r module release source; do
  printf '======== %s %s\n\n' "$module" "$release"
  for file in "$source"/licen[cs]e* "$source"/copying* "$source"/notice*; do
    [[ -d $file ]] || { cat "$file" && echo; }
  done
done >"$folder/THIRD_PARTY_LICENSES"
