# README.md in this folder describes these targets and their variables.

DIST ?= dist
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
IMAGE_PLATFORMS ?= linux/$(shell go env GOARCH)
REPOSITORY_URL ?= https://github.com/hooktrail/hooktrail
DOWNLOAD_URL ?= $(REPOSITORY_URL)/releases/download/$(VERSION)

stage = for platform in $(1); do hack/stage.sh '$(VERSION)' $$platform '$(DIST)'/stage/$$platform || exit; done

.PHONY: dist
dist: tools ## Build the archives, the chart, the krew manifest and their checksums into dist/
	$(call stage,$(PLATFORMS))
	helm package charts/hooktrail --version '$(VERSION:v%=%)' --app-version '$(VERSION)' --destination '$(DIST)'
	go run ./hack/dist -dir '$(DIST)' -version '$(VERSION)' -homepage '$(REPOSITORY_URL)' -downloads '$(DOWNLOAD_URL)' $(PLATFORMS)

.PHONY: image
image: ## Build an OCI image into dist/image, without a daemon
	$(call stage,$(IMAGE_PLATFORMS))
	rm -rf '$(DIST)/image'
	go run ./hack/image -dir '$(DIST)' -version '$(VERSION)' -source '$(REPOSITORY_URL)' $(IMAGE_PLATFORMS)

generate: generate-licenses
verify: verify-licenses

.PHONY: generate-licenses
generate-licenses:
	cp LICENSE internal/licenses/
	hack/licenses.sh >internal/licenses/THIRD_PARTY_LICENSES

.PHONY: verify-licenses
verify-licenses:
	cmp LICENSE internal/licenses/LICENSE
	hack/licenses.sh | cmp - internal/licenses/THIRD_PARTY_LICENSES
