// Package helm shows and heals the drift of releases, for the provider hashicorp/helm.
//
// A refresh compares each object of a release with the manifest that Helm has stored. Normally the plan then only warns.
// To heal, the refresh also writes its findings into the computed attribute "resources". The provider plans that
// attribute without them, so Terraform shows an update, and the apply restores exactly the findings that it lists.
//
// Whatever goes wrong in a refresh or a plan, the provider's own answer stands, with a warning.
package helm

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/internal/terraform/summary"
)

const releaseType = "helm_release"

// Options say how to treat one run.
type Options struct {
	// Heal plans an update of each release that has drifted.
	Heal bool
	// NoDryRuns sends none.
	NoDryRuns bool
	// RefreshOnly is true if Terraform will plan no resource, so that a refresh must report drift itself.
	RefreshOnly bool
	// Explain lists in warnings what applications and controllers have written.
	Explain bool
}

// Filter serves one provider, and is safe for concurrent use.
type Filter struct {
	options     Options
	findings    *summary.Collector
	validations plugin.Validations
	clusters    clusters
	// reports holds the report of each refresh, by [reportKey], until its plan takes it.
	reports    sync.Map
	needsRelay atomic.Bool
	// said holds what has been warned of once.
	said sync.Map
}

// NewFilter returns a filter that notes what it warns of in findings.
func NewFilter(options Options, findings *summary.Collector) *Filter {
	return &Filter{options: options, findings: findings}
}

// PlanNeedsRelay reports whether a release is to be healed. The provider alone would upgrade it instead, and run its hooks.
func (f *Filter) PlanNeedsRelay() bool { return f.needsRelay.Load() }

// Intercept is a [plugin.Interceptor].
func (f *Filter) Intercept(ctx context.Context, provider plugin.Provider, method string, request wire.Message) (wire.Message, error) {
	c := &call{ctx: ctx, filter: f, provider: provider, method: method, request: request}
	step, diagnostics := c.read, wire.ReadDiagnostics
	switch {
	case string(request.Get(wire.TypeName)) != releaseType || method == wire.ReadDataSource:
		return provider.Call(ctx, method, request)
	case method == wire.Validate5 || method == wire.Validate6:
		f.validations.Add(request)
		return provider.Call(ctx, method, request)
	case method == wire.Plan:
		step, diagnostics = c.plan, wire.PlanDiagnostics
	case method == wire.Apply:
		step, diagnostics = c.apply, wire.ApplyDiagnostics
	}
	f.findings.SetFiltered()
	err := plugin.Recovering(func() error {
		if err := c.findSchema(); err != nil {
			return err
		}
		return step()
	})
	switch {
	case c.failure != nil:
		return nil, c.failure
	case err != nil && method == wire.Apply:
		// With no new state, Terraform keeps the prior one.
		c.report(wire.Error, "hooktrail could not heal the release", "The cause: "+denial.OneLine(err))
	case err != nil:
		c.report(wire.Warning, "hooktrail could not check this release", "The cause: "+denial.OneLine(err))
		if c.response == nil && c.forward(request) != nil {
			return nil, c.failure
		}
	}
	for _, diagnostic := range c.diagnostics {
		c.response = c.response.Append(diagnostics, diagnostic)
	}
	return c.response, nil
}

// call is one request of Terraform's about a release, and the answer that it will get.
type call struct {
	ctx      context.Context //nolint:containedctx // It is one call.
	filter   *Filter
	provider plugin.Provider
	method   string
	schema   *wire.Block
	request  wire.Message

	// response is the best answer so far, and failure the provider's failure to give one.
	response    wire.Message
	failure     error
	diagnostics []wire.Message
}

func (c *call) findSchema() error {
	schemas, err := c.provider.Schemas()
	if err == nil {
		c.schema, err = schemas.Resource(releaseType)
	}
	return err
}

// forward passes a version of the request on, and keeps the answer.
func (c *call) forward(request wire.Message) error {
	c.response, c.failure = c.provider.Call(c.ctx, c.method, request)
	return c.failure
}

func (c *call) report(severity wire.Severity, summary, detail string) {
	c.diagnostics = append(c.diagnostics, wire.Diagnostic(severity, summary, detail))
}
