# Further targets live in hack/*.mk. They extend `generate` and `verify` by adding prerequisites.

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help

# A semantic version with a leading v: the nearest tag, or else the commit.
ifndef VERSION
VERSION := $(shell git describe --tags --match 'v[0-9]*' --dirty 2>/dev/null || \
	echo "v0.0.0-g$$(git rev-parse --short HEAD 2>/dev/null || echo 0)")
endif

HOOKTRAIL_TOOLS ?= $(CURDIR)/.tools
export HOOKTRAIL_TOOLS
TOOLS_BIN := $(abspath $(HOOKTRAIL_TOOLS))/bin
export PATH := $(TOOLS_BIN):$(PATH)

# Building, testing and linting share these settings, so the dependencies are compiled once.
export CGO_ENABLED := 0
override GOFLAGS := $(sort $(shell go env GOFLAGS) -trimpath)
export GOFLAGS

MODULES := . $(patsubst %/go.mod,./%,$(wildcard e2e/*/go.mod e2e/*/*/go.mod hack/*/go.mod))
BINARY := $(CURDIR)/bin/hooktrail$(shell go env GOEXE)
GO_BUILD = go build -ldflags '-s -w -X main.version=$(VERSION)'
# `make lint` runs the whole of go vet; the part that go test adds would analyse every dependency once more.
GO_TEST = go test -vet=off $(TESTFLAGS)

.PHONY: help
help: ## List the targets
	@grep -hE '^[a-z0-9-]+:.*## ' $(MAKEFILE_LIST) | sort | awk -F ':.*## ' '{ printf "  %-20s %s\n", $$1, $$2 }'

.PHONY: build
build: ## Build bin/hooktrail
	$(GO_BUILD) -o '$(BINARY)' ./cmd/hooktrail

.PHONY: tools
tools: ## Fetch the pinned control plane, Terraform, OpenTofu, Helm and providers
	@hack/tools.sh cluster

.PHONY: test-tools
test-tools:
	@hack/tools.sh test cluster

.PHONY: lint-tools
lint-tools:
	@hack/tools.sh lint

.PHONY: demo
demo: tools build ## Show a false diff and its cure on a throwaway cluster
	@go build -o bin/ ./e2e/demo
	@HOOKTRAIL_BINARY='$(BINARY)' bin/demo

# The compiler, Terraform and the providers are short-lived, and spend much of their time collecting garbage.
test test-unit test-race test-e2e test-all-scenarios: export GOGC := 400

.PHONY: test
test: test-tools test-unit test-race test-e2e ## Run the unit and end-to-end tests

.PHONY: test-unit
test-unit: ## Run the tests that need no cluster
	$(GO_TEST) $$(go list ./... | grep -v /e2e/)

# The race detector needs a C compiler, and a second build of every dependency. Kubernetes' are the largest, and are not
# under test, so they get neither instrumentation nor optimisation.
.PHONY: test-race
test-race: ## Run the concurrent packages under the race detector
	CGO_ENABLED=1 $(GO_TEST) -race -gcflags='k8s.io/...=-race=false -N -l' -gcflags='sigs.k8s.io/...=-race=false -N -l' \
		./webhook ./internal/audit/... $(addprefix ./internal/terraform/,plugin apiproxy kubernetes summary)

# The scenarios take longest, so they start first, and the rest take turns beside them.
.PHONY: test-e2e
test-e2e: test-tools build ## Run the tests that need a cluster
	HOOKTRAIL_BINARY='$(BINARY)' $(GO_TEST) -tags cluster -p 2 -count 1 -timeout $(if $(HOOKTRAIL_ALL_SCENARIOS),120m,40m) ./e2e/scenario ./internal/terraform/kubernetes/typed ./e2e/...

.PHONY: test-all-scenarios
test-all-scenarios: tools build ## Play every scenario with both programs and both providers
	HOOKTRAIL_BINARY='$(BINARY)' $(GO_TEST) -count 1 -timeout 90m ./e2e/scenario -run TestScenarios -all

# The linter's cache holds paths, so one that is shared with another checkout defeats the exclusions.
.PHONY: lint
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache
lint: lint-tools ## Run go vet, golangci-lint and actionlint
	for module in $(MODULES); do \
		(cd $$module && go vet -tags cluster ./... && golangci-lint run --config '$(CURDIR)/.golangci.yml' ./...) || exit; \
	done
	actionlint .github/workflows/*.yml

.PHONY: generate
generate: ## Rewrite the generated files

.PHONY: verify
verify: verify-modules ## Fail if a generated file or a go.mod is stale

.PHONY: verify-modules
verify-modules:
	for module in $(MODULES); do (cd $$module && go mod tidy -diff) || exit; done

-include hack/*.mk
