package resources

import (
	"cmp"

	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/provider/internal/reconcile"
	"github.com/hooktrail/hooktrail/provider/internal/wire"
	"github.com/hooktrail/hooktrail/record"
)

// planning is the plan of a resource that exists, as far as it involves the cluster.
type planning struct {
	*call
	refresh
	object   *object
	resource reconcile.Resource
	// next is the note for the apply.
	next note
	// unanswered is the first reason why admission could not be asked.
	unanswered error
	// isNews is false if Terraform is repeating a plan that it has shown.
	isNews bool
	// wasRefreshed is false under -refresh=false, and when Terraform repeats a plan.
	wasRefreshed bool
}

// startPlanning returns nil if there is no line, or the plan must stay as plain Terraform made it.
func (c *call) startPlanning(subject record.Subject, r reconcile.Resource) (*planning, error) {
	o, err := c.reach(subject, &r)
	if o == nil || c.filter.options.SavedPlan.isPlain() {
		return nil, err
	}
	p := &planning{call: c, refresh: c.takeRefresh(o), object: o, resource: r, next: c.note()}
	if p.next.planNote = (planNote{Planned: true}); p.live != nil {
		p.wasRefreshed = true
		o.followRead(p.live)
	}
	return p, nil
}

// readLive reports whether the live object is at hand. If not, the apply will say why.
func (p *planning) readLive() bool {
	if p.live == nil {
		p.live, _ = p.object.Get(p.ctx)
	}
	if p.live != nil && !p.isNews {
		p.isNews = p.filter.options.SavedPlan == nil && p.filter.isFirstTime(p.typeName+" "+p.next.Manager+" "+p.uid())
	}
	return p.live != nil
}

func (p *planning) uid() string { return string((&unstructured.Unstructured{Object: p.live}).GetUID()) }

// askAdmission returns the entries with which dry runs of the configuration explain the live object.
func (p *planning) askAdmission(configuration func() (map[string]any, error)) []record.Entry {
	// A repeated plan must show what the first did, even if its user may ask.
	if p.mode(p.next).NoDryRuns || !p.filter.options.SavedPlan.allowsAsking(p.uid()) || p.next.ReadOnly && !p.wasRefreshed || !p.resource.MayHaveUnexplained(p.live) {
		return nil
	}
	object, err := configuration()
	if err != nil {
		p.unanswered = err
		return nil
	}
	explanation := p.resource.AskAdmission(p.ctx, p.object, p.live, object)
	if p.unanswered = explanation.Unanswered; len(explanation.Entries) > 0 {
		p.next.Asked, p.next.Explained = p.uid(), explanation.Entries
	}
	return explanation.ForAnyView(p.live)
}

// foresee warns of what the diff does not say, and reports whether an update is due.
// Complete adds the family's own part to the update. It is nil if the object is to be replaced.
func (p *planning) foresee(isChanged bool, complete func(reconcile.Update) reconcile.Update, drifts func() []reconcile.Drift) (isDue bool) {
	mode := p.mode(p.next)
	var prediction reconcile.Prediction
	// If nothing else has changed, the prediction decides whether there is an update at all.
	if complete != nil && (isChanged && p.isNews || !isChanged && mode.Readmit) {
		var err error
		prediction, err = complete(p.update(p.resource, p.next)).Predict(p.ctx, p.object, p.live)
		p.unanswered = cmp.Or(p.unanswered, prediction.Unanswered, err)
	}
	if p.isNews {
		p.warnOfRevisions(prediction.Revisions)
		// In a package, a plan without a refresh is most likely one that is being repeated.
		if isChanged && (p.wasRefreshed || !p.filter.options.InPackage) {
			p.warnOfDrift(drifts())
		}
		if p.unanswered != nil && (isChanged || mode.Readmit) {
			p.warnOfUnanswered(p.unanswered)
		}
	}
	isDue = isChanged || len(prediction.Revisions) > 0
	p.next.StateOnly = !isDue && mode.Remember && len(p.next.Explained) > 0
	return isDue || p.next.StateOnly
}

// unfiltered returns a [planNote.Unfiltered].
func (p *planning) unfiltered(prior, planned cty.Value) (wire.Message, error) {
	states, err := wire.Message{}.WithValue(wire.ApplyPriorState, prior, p.schema.Type)
	if err != nil {
		return nil, err
	}
	return states.WithValue(wire.ApplyPlannedState, planned, p.schema.Type)
}

// statesToApply returns the prior and planned states that the provider is to see.
func (c *call) statesToApply(n note) (prior, planned cty.Value, err error) {
	source := c.request
	if n.Unfiltered != nil && c.isUpdate() {
		source = n.Unfiltered
	}
	err = c.values(source, map[wire.Field]*cty.Value{wire.ApplyPriorState: &prior, wire.ApplyPlannedState: &planned})
	return prior, planned, err
}
