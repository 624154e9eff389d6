#!/usr/bin/env bash
# Prints the licences of the libraries in the program, for all platforms. Libraries with the same text share one copy of it.
set -euo pipefail
cd "$(dirname "$0")/.."
export CGO_ENABLED=0 LC_ALL=C
shopt -s nullglob nocaseglob

declare -A texts
while read -r module source; do
  text=$(for file in "$source"/licen[cs]e* "$source"/copying* "$source"/notice*; do [[ -d $file ]] || { cat "$file" && echo; }; done)
  sum=$(cksum <<<"$text")
  printf '======== %s\n\n%s\n\n' "$module" "${texts[$sum]:-$text}"
  texts[$sum]=${texts[$sum]:-"The same as for $module."}
done < <(
  echo "std $(go env GOROOT)"
  for system in linux darwin windows; do
    GOOS=$system go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/hooktrail
  done | sort -u
)
