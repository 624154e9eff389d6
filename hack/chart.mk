generate: generate-chart
verify: verify-chart

.PHONY: generate-chart
generate-chart: tools ## Rewrite the chart's schema and table of values, and config/
	go run ./hack/chartgen

.PHONY: verify-chart
verify-chart: tools ## Lint the chart, and fail if what is generated from it is stale
	go run ./hack/chartgen -check
	helm lint --strict --quiet charts/hooktrail
