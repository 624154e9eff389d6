package helm

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/internal/terraform/summary"
)

// apply heals the findings that the prior state lists and the planned state does not. The provider gets the request
// only if something else changes too. Its upgrade comes first, so that a hotfix which the configuration has caught up with stays.
func (c *call) apply() error {
	shown, priorErr := c.request.Value(wire.ApplyPriorState, c.schema.Type)
	approved, plannedErr := c.request.Value(wire.ApplyPlannedState, c.schema.Type)
	prior, listed := splitFindings(shown)
	if cmp.Or(priorErr, plannedErr) != nil || len(listed) == 0 {
		return c.forward(c.request)
	}
	planned, ignored := splitFindings(approved)
	states := map[wire.Field]cty.Value{wire.ApplyPriorState: prior, wire.ApplyPlannedState: planned}
	if planned.IsNull() || len(ignored) > 0 {
		state, err := c.ask(states)
		return cmp.Or(err, c.setState(ignored.addedTo(state)))
	}

	cluster, err := c.cluster()
	if err != nil {
		return err
	}
	r, err := cluster.load(c.ctx, revisionIn(prior))
	if err != nil {
		return err
	}
	if planned.RawEquals(prior) {
		c.response = wire.Message{}.With(wire.ApplyNewPrivate, c.request.Get(wire.ApplyPlannedPrivate)).With(wire.ApplyNewIdentity, c.request.Get(wire.ApplyPlannedIdentity))
		return cmp.Or(c.setState(planned), c.heal(r, listed))
	}
	upgraded, err := c.upgrade(prior, planned, listed.needUpgrade())
	if err != nil || c.response.Errors(wire.ApplyDiagnostics) != "" {
		return err
	}
	if r, err = cluster.load(c.ctx, revisionIn(upgraded)); err != nil {
		return err
	}
	return c.heal(r, listed)
}

// upgrade has the provider make a revision. After an outsider's revision, two of its habits would leave values unrestored:
// it sends the set_wo values only if their revision has risen, and Helm reuses the last values if it gets none.
func (c *call) upgrade(prior, planned cty.Value, followsOutsider bool) (cty.Value, error) {
	sent := planned
	if followsOutsider {
		prior = with(prior, "set_wo_revision", cty.NullVal(cty.Number))
		if !planned.GetAttr("reuse_values").RawEquals(cty.True) {
			sent = with(planned, "reset_values", cty.True)
		}
	}
	state, err := c.ask(map[wire.Field]cty.Value{wire.ApplyPriorState: prior, wire.ApplyPlannedState: sent})
	if err != nil || c.response.Errors(wire.ApplyDiagnostics) != "" {
		// The provider answers a failure with the prior state that it was given.
		c.response = c.response.With(stateField, nil)
		return state, err
	}
	state = with(state, "reset_values", planned.GetAttr("reset_values"))
	return state, c.setState(state)
}

// attempts bounds the writes to an object that a controller keeps changing.
const attempts = 5

// heal writes nothing unless every listed finding is either gone or can be undone.
func (c *call) heal(r *release, listed listedFindings) error {
	checker := checker{release: r, noDryRuns: c.filter.options.NoDryRuns, only: listed}
	outcomes := checker.checkAll(c.ctx)
	for _, o := range outcomes {
		if err := o.obstacleTo(listed); err != nil {
			return err
		}
	}
	for i, o := range outcomes {
		for attempt := 1; o.healed != nil; attempt++ {
			err := o.store(c.ctx, o.healed)
			if err == nil {
				break
			}
			if !apierrors.IsConflict(err) || attempt == attempts {
				return fmt.Errorf("%s: %s", o.subject(), denial.OneLine(err))
			}
			o = checker.check(c.ctx, r.objects[i])
			if err = o.obstacleTo(listed); err != nil {
				return err
			}
		}
	}
	return nil
}

// obstacleTo returns the reason why the object cannot be healed as the plan said, or nil.
func (o outcome) obstacleTo(listed listedFindings) error {
	whole := finding{object: o.subject(), Drift: summary.Drift{Path: summary.WholeObject}}
	if !slices.ContainsFunc(slices.Collect(maps.Keys(listed)), whole.sharesObjectWith) {
		return nil
	}
	cause := cmp.Or(o.unchecked, o.fault)
	for _, f := range o.findings {
		cause = cmp.Or(cause, f.obstacle)
	}
	if cause == nil && o.live == nil && !listed.has(whole) {
		cause = errors.New("it was deleted after the plan. Plan again")
	}
	if cause != nil {
		return fmt.Errorf("%s: %s", o.subject(), denial.OneLine(cause))
	}
	return nil
}
