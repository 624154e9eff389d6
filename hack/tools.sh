#!/usr/bin/env bash
# Fetches the pinned programs that the tests, the demo and the linters need.
#
#   hack/tools.sh [cluster] [test] [lint]
#
# They go into $HOOKTRAIL_TOOLS (default .tools): programs into bin/, and one Terraform plugin mirror for each
# version of the Kubernetes provider into providers/. HOOKTRAIL_TOOLS_FROM=conda|envtest picks the source.
set -euo pipefail

kubernetes=1.34.3
envtest_kubernetes=1.34.1
setup_envtest=v0.25.3
etcd=3.4.16
terraform=1.15.5
opentofu=1.11.5
helm=4.2.0
terragrunt=1.0.6
provider_3=3.1.0
provider_2=2.38.0
# This release reads some settings differently from the later ones.
provider_2_30=2.30.0
kubectl_provider=2.1.3
helm_provider=3.1.2
helm_provider_2=2.17.0
firefox=157.0
golangci_lint=2.12.2
actionlint=1.7.12

root=$(cd "$(dirname "$0")/.." && pwd)
tools=${HOOKTRAIL_TOOLS:-$root/.tools}
mkdir -p "$tools/bin"
tools=$(cd "$tools" && pwd)

say() { echo "tools: $*" >&2; }
fail() { say "$*"; exit 1; }

first_on_path() {
  local name
  for name in "$@"; do
    command -v "$name" && return
  done
  return 1
}

# link FOLDER PROGRAM...
link() {
  local folder=$1 program
  shift
  for program in "$@"; do
    [[ -x $folder/$program ]] || fail "$program is missing from $folder"
    ln -sf "$folder/$program" "$tools/bin/$program"
  done
}

# mirror NAME TYPE VERSION FOLDER offers the provider in FOLDER as hashicorp/TYPE under both default registries.
mirror() {
  local registry target
  for registry in registry.terraform.io registry.opentofu.org; do
    target=$tools/providers/$1/$registry/hashicorp/$2/$3/$(go env GOHOSTOS)_$(go env GOHOSTARCH)
    mkdir -p "$target"
    ln -f "$4"/terraform-provider-"$2"* "$target/" 2>/dev/null || cp "$4"/terraform-provider-"$2"* "$target/"
  done
}

# conda_prefix NAME PACKAGE...
conda_prefix() {
  local prefix=$tools/conda/$1
  shift
  rm -rf "$prefix"
  "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 ||
    fail "conda-forge could not provide $*; HOOKTRAIL_TOOLS_FROM=envtest does without it"
}

cluster_from_conda() {
  conda_prefix cluster "kubernetes-server=$kubernetes" "kubernetes-client=$kubernetes" "etcd=$etcd" \
    "terraform=$terraform" "opentofu=$opentofu" "kubernetes-helm=$helm" \
    "terraform-provider-kubernetes=$provider_3" "terraform-provider-kubectl=$kubectl_provider" \
    "terraform-provider-helm=$helm_provider" "terragrunt=$terragrunt"
  conda_prefix provider-2 --no-deps "terraform-provider-kubernetes=$provider_2" "terraform-provider-helm=$helm_provider_2"
  conda_prefix provider-2.30 --no-deps "terraform-provider-kubernetes=$provider_2_30"
  link "$tools/conda/cluster/bin" etcd kube-apiserver kube-controller-manager kubectl helm terraform tofu terragrunt

  local plugins=plugins/registry.terraform.io/hashicorp major
  mirror 3 kubernetes "$provider_3" "$tools/conda/cluster/$plugins/kubernetes/$provider_3"/*
  mirror 2 kubernetes "$provider_2" "$tools/conda/provider-2/$plugins/kubernetes/$provider_2"/*
  mirror 2.30 kubernetes "$provider_2_30" "$tools/conda/provider-2.30/$plugins/kubernetes/$provider_2_30"/*
  for major in 2 3; do
    mirror "$major" kubectl "$kubectl_provider" "$tools/conda/cluster/$plugins/kubectl/$kubectl_provider"/*
  done
  mirror 3 helm "$helm_provider" "$tools/conda/cluster/$plugins/helm/$helm_provider"/*
  mirror 2 helm "$helm_provider_2" "$tools/conda/provider-2/$plugins/helm/$helm_provider_2"/*
}

# download_provider SOURCE VERSION has the user's Terraform fetch a provider, and prints its folder.
download_provider() {
  local folder=$tools/downloads/${1#*/}-$2
  mkdir -p "$folder"
  printf 'terraform {\n  required_providers {\n    %s = { source = "%s", version = "%s" }\n  }\n}\n' \
    "${1#*/}" "$1" "$2" >"$folder/main.tf"
  TF_DATA_DIR=.terraform "$own_terraform" -chdir="$folder" init -input=false >/dev/null ||
    fail "$own_terraform could not fetch the provider $1 $2"
  echo "$folder/.terraform/providers"/*/"$1/$2"/*_"$(go env GOHOSTARCH)"
}

cluster_from_envtest() {
  own_terraform=$(first_on_path terraform tofu) ||
    fail "neither terraform nor tofu is on PATH; install one, or install micromamba, which fetches everything"
  GOBIN=$tools/bin go install "sigs.k8s.io/controller-runtime/tools/setup-envtest@$setup_envtest"
  local folder major
  folder=$("$tools/bin/setup-envtest" use "$envtest_kubernetes" --bin-dir "$tools/envtest" --print path \
    ${ENVTEST_INDEX:+--index "$ENVTEST_INDEX"}) ||
    fail "setup-envtest could not fetch etcd, kube-apiserver and kubectl $envtest_kubernetes"
  link "$folder" etcd kube-apiserver kubectl

  folder=$(download_provider hashicorp/kubernetes "$provider_3")
  mirror 3 kubernetes "$provider_3" "$folder"
  folder=$(download_provider hashicorp/kubernetes "$provider_2")
  mirror 2 kubernetes "$provider_2" "$folder"
  folder=$(download_provider hashicorp/kubernetes "$provider_2_30")
  mirror 2.30 kubernetes "$provider_2_30" "$folder"
  folder=$(download_provider alekc/kubectl "$kubectl_provider")
  for major in 2 3; do
    mirror "$major" kubectl "$kubectl_provider" "$folder"
  done
  folder=$(download_provider hashicorp/helm "$helm_provider")
  mirror 3 helm "$helm_provider" "$folder"
  folder=$(download_provider hashicorp/helm "$helm_provider_2")
  mirror 2 helm "$helm_provider_2" "$folder"
}

lint_from_conda() {
  conda_prefix lint "golangci-lint=$golangci_lint" "actionlint=$actionlint"
  link "$tools/conda/lint/bin" golangci-lint actionlint
}

lint_from_envtest() {
  rm -f "$tools/bin/golangci-lint" "$tools/bin/actionlint"
  GOBIN=$tools/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci_lint"
  GOBIN=$tools/bin go install "github.com/rhysd/actionlint/cmd/actionlint@v$actionlint"
}

test_from_conda() {
  local prefix=$tools/conda/browser libraries=()
  # Firefox's package leaves these to the system, which on a server lacks them.
  [[ $(uname) != Linux ]] || libraries=(gtk3 alsa-lib dbus xorg-libxcomposite xorg-libxcursor xorg-libxdamage xorg-libxrandr xorg-libxi)
  conda_prefix browser "firefox=$firefox" "${libraries[@]}"
  printf '#!/usr/bin/env bash\nLD_LIBRARY_PATH=%q FONTCONFIG_PATH=%q exec %q "$@"\n' \
    "$prefix/bin/FirefoxApp:$prefix/lib" "$prefix/etc/fonts" "$(find "$prefix/bin/FirefoxApp" -type f -name firefox)" >"$tools/bin/firefox"
  chmod +x "$tools/bin/firefox"
}

test_from_envtest() { rm -f "$tools/bin/firefox"; }

# require_for_tests names everything that the tests need and this script cannot fetch, before anything is fetched.
require_for_tests() {
  local program missing=() programs=("$(go env CC)" git pgrep)
  [[ $source == conda ]] || programs+=(terraform tofu terragrunt helm kube-controller-manager firefox)
  for program in "${programs[@]}"; do
    command -v "$program" >/dev/null || missing+=("$program")
  done
  ((${#missing[@]} == 0)) || fail "the tests need ${missing[*]} on PATH; with micromamba there, only a C compiler, git and pgrep are left to you"
  [[ $(git -C "$root" rev-parse --is-shallow-repository 2>&1) == false ]] ||
    fail "the tests build earlier releases, so they need a clone with its history: git fetch --unshallow"
}

command -v go >/dev/null || fail "go is not on PATH"
conda=$(first_on_path micromamba mamba conda) && source=conda || source=envtest
source=${HOOKTRAIL_TOOLS_FROM:-$source}
case $source in
  conda) [[ -n $conda ]] || fail "none of micromamba, mamba and conda is on PATH" ;;
  envtest) ;;
  *) fail "HOOKTRAIL_TOOLS_FROM is '$source'; want conda or envtest" ;;
esac

for group in "${@:-cluster}"; do
  case $group in
    cluster) pins="$kubernetes $envtest_kubernetes $etcd $terraform $opentofu $terragrunt $helm $provider_3 $provider_2 $provider_2_30 $kubectl_provider $helm_provider $helm_provider_2" ;;
    test) require_for_tests && pins=$firefox ;;
    lint) pins="$golangci_lint $actionlint" ;;
    *) fail "unknown group '$group'; want cluster, test or lint" ;;
  esac
  # The links are absolute, so a folder that has moved is fetched again.
  stamp="$source $tools $pins"
  if [[ ! -f $tools/$group.pins || $(<"$tools/$group.pins") != "$stamp" ]]; then
    say "fetching the $group programs into $tools"
    [[ $group != cluster ]] || rm -rf "$tools/providers"
    "${group}_from_$source"
    echo "$stamp" >"$tools/$group.pins"
  fi
done
