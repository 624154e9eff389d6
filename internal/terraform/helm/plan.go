package helm

import (
	"cmp"
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/terraform/plugin"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
)

// reportKey tells releases apart. One process serves every provider block, and each has its own [plugin.Provider].
type reportKey struct {
	provider plugin.Provider
	release  string
}

func (c *call) reportKey(state cty.Value) reportKey {
	return reportKey{c.provider, state.GetAttr("namespace").AsString() + "/" + state.GetAttr("name").AsString()}
}

func (c *call) cluster() (*cluster, error) {
	if !c.schema.Type.HasAttribute(findingsAttribute) {
		return nil, errors.New("the provider is older than 3.1")
	}
	block, err := c.provider.Settings()
	if err != nil {
		return nil, err
	}
	return c.filter.clusters.of(block)
}

// read checks the release. Only the plan can tell whether the configuration ignores changes, so the warnings wait for that.
func (c *call) read() error {
	if err := c.forward(c.request); err != nil || c.response.Errors(wire.ReadDiagnostics) != "" {
		return err
	}
	state, err := c.response.Value(wire.ReadNewState, c.schema.Type)
	if err != nil || state.IsNull() {
		return err
	}
	r := c.inspect(state)
	if c.filter.options.RefreshOnly {
		c.warnOf(r, false)
		return nil
	}
	c.filter.reports.Store(c.reportKey(state), r)
	if listed := r.healable(); c.filter.options.Heal && len(listed) > 0 {
		c.response, err = c.response.WithValue(wire.ReadNewState, listed.addedTo(state), c.schema.Type)
	}
	return err
}

// plan gives the same answer when Terraform repeats it for the apply, since it goes by the prior state alone.
func (c *call) plan() error {
	shown, priorErr := c.request.Value(wire.PlanPriorState, c.schema.Type)
	proposed, proposedErr := c.request.Value(wire.PlanProposedState, c.schema.Type)
	if err := cmp.Or(priorErr, proposedErr); err != nil || shown.IsNull() || proposed.IsNull() {
		return cmp.Or(err, c.forward(c.request))
	}
	prior, listed := splitFindings(shown)
	isIgnored := c.ignoresAllChanges(prior)
	if stored, wasRefreshed := c.filter.reports.LoadAndDelete(c.reportKey(prior)); wasRefreshed && !isIgnored {
		r, _ := stored.(report)
		c.warnOf(r, len(listed) > 0)
	}
	if len(listed) == 0 {
		return c.forward(c.request)
	}

	proposed, _ = splitFindings(proposed)
	planned, err := c.ask(map[wire.Field]cty.Value{wire.PlanPriorState: prior, wire.PlanProposedState: proposed})
	if err != nil || c.response.Errors(wire.PlanDiagnostics) != "" {
		return err
	}
	if isIgnored {
		return c.setState(listed.addedTo(planned))
	}
	c.filter.needsRelay.Store(true)
	if !listed.needUpgrade() {
		return nil
	}
	for _, name := range []string{"metadata", "manifest", findingsAttribute} {
		if value := planned.GetAttr(name); !value.IsNull() {
			planned = with(planned, name, cty.UnknownVal(value.Type()))
		}
	}
	return c.setState(planned)
}

// ignoresAllChanges reports whether the release has ignore_changes = all, of which a provider is not told. Terraform
// then passes the prior state off as the configuration, just after it has had the real configuration validated.
func (c *call) ignoresAllChanges(prior cty.Value) bool {
	config, err := c.request.Value(wire.PlanConfig, c.schema.Type)
	if err != nil || config.IsNull() {
		return false
	}
	for name, attribute := range c.schema.Attributes {
		if attribute.Settable && !config.GetAttr(name).RawEquals(prior.GetAttr(name)) {
			return false
		}
	}
	// A module may set every attribute, and so match the state without ignoring anything.
	return !slices.ContainsFunc(c.filter.validations.LatestFirst(releaseType), func(request wire.Message) bool {
		written, err := request.Value(wire.ValidateConfig, c.schema.Type)
		return err == nil && written.RawEquals(config)
	})
}

// stateField is the first field of the responses to a read, a plan and an apply.
const stateField = wire.ReadNewState

// ask forwards the request with other states, and returns the state in the answer.
func (c *call) ask(states map[wire.Field]cty.Value) (_ cty.Value, err error) {
	request := c.request
	for field, state := range states {
		if request, err = request.WithValue(field, state, c.schema.Type); err != nil {
			return cty.NilVal, err
		}
	}
	if err = c.forward(request); err != nil {
		return cty.NilVal, err
	}
	return c.response.Value(stateField, c.schema.Type)
}

func (c *call) setState(state cty.Value) (err error) {
	c.response, err = c.response.WithValue(stateField, state, c.schema.Type)
	return err
}
