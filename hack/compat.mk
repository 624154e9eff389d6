verify: verify-api

.PHONY: verify-api
verify-api: ## Fail if the exported Go API has changed incompatibly since the release
	released=$$(mktemp -d); trap 'rm -rf "$$released"' EXIT; \
		hack/released.sh "$$released"; hack/apidiff.sh "$$released" .
