# docs/performance.md describes the comparisons. BENCHFLAGS='-rows writes,typed -small' picks and shrinks them.

.PHONY: bench
bench: tools build ## Measure hooktrail against its targets (Linux)
	@go build -o bin/ ./e2e/bench
	@HOOKTRAIL_BINARY='$(BINARY)' bin/bench $(BENCHFLAGS)
