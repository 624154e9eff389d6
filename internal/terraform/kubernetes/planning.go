package kubernetes

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/settings"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/record"
)

// target is the object that a call is about, and the resource that manages it.
type target struct {
	*call
	object   *object
	resource injection.Resource
	// live is nil until the object has been read.
	live map[string]any
}

// planning is the plan of a resource that exists, as far as it involves the cluster.
type planning struct {
	target
	// earlier is that of the [refresh].
	earlier func() map[string]any
	// next is the note for the apply.
	next note
	// asked is the explanation, if dry runs have added to it.
	asked *injection.Explanation
	// unanswered is the first reason why admission could not be asked.
	unanswered error
	// isNews is false if Terraform is repeating a plan that it has shown.
	isNews bool
	// wasRefreshed is false under -refresh=false, and when Terraform repeats a plan.
	wasRefreshed bool
}

// startPlanning returns nil if there is no API proxy, or the plan must stay as plain Terraform made it.
func (c *call) startPlanning(subject record.Subject, r injection.Resource) (*planning, error) {
	o, err := c.reach(subject, &r)
	// The apply will know the settings, and will repeat this plan with an API proxy. Both must hide what the note explains.
	if c.typeName != manifestType && !r.IsPartial && errors.Is(c.noProxy, settings.ErrUnknown) {
		o = &object{ref: apiproxy.Ref{Namespace: subject.Namespace}, subject: subject}
	}
	if o == nil || c.filter.options.SavedPlan.isPlain() {
		return nil, err
	}
	refreshed := c.takeRefresh(o)
	p := &planning{target: target{c, o, r, refreshed.live}, earlier: refreshed.earlier, next: c.note()}
	if p.next.planNote = (planNote{Planned: true}); p.live != nil {
		p.wasRefreshed = true
		o.followRead(p.live)
	}
	return p, nil
}

// readLive reports whether the live object is at hand. If not, the apply will say why.
func (p *planning) readLive() bool {
	if p.live == nil && p.noProxy == nil {
		p.live, _ = p.object.Get(p.ctx)
	}
	if p.live != nil && !p.isNews {
		p.isNews = p.filter.options.SavedPlan == nil && p.filter.isFirstTime(p.typeName+" "+p.next.Manager+" "+p.uid())
	}
	return p.live != nil
}

func (p *planning) uid() string { return string((&unstructured.Unstructured{Object: p.live}).GetUID()) }

// askAdmission returns the explanation with what dry runs of the configuration add to it.
func (p *planning) askAdmission(e injection.Explanation, configuration func() (map[string]any, error)) injection.Explanation {
	if p.mode(p.next).NoDryRuns || !p.mayAsk() || !e.MayHaveUnexplained() {
		return e
	}
	object, err := configuration()
	if err != nil {
		p.unanswered = err
		return e
	}
	var explained injection.Pair
	if explained, p.unanswered = e.AskAdmission(p.ctx, p.object, object); explained.IsEmpty() {
		if p.unanswered != nil {
			p.filter.unexplained.Store(p.uid(), true)
		}
		return e
	}
	p.next.Asked, p.next.Explained = p.uid(), explained
	r := e.Resource
	r.Explained = explained
	e = r.Explain(p.live)
	p.asked = &e
	return e
}

// mayAsk is false if Terraform repeats a plan that admission had no part in. The plan must
// come out as it was approved, even if the apply has an API proxy or a user that the plan lacked.
func (p *planning) mayAsk() bool {
	_, wasUnexplained := p.filter.unexplained.Load(p.uid())
	couldNotAsk := wasUnexplained || p.next.ReadOnly || p.next.RefreshedWithoutProxy
	return p.filter.options.SavedPlan.allowsAsking(p.uid()) && (p.wasRefreshed || !couldNotAsk)
}

// isRepeated reports whether Terraform is making a plan again in order to apply it.
// In a package, a plan without a refresh is most likely such a one.
func (p *planning) isRepeated() bool {
	return !p.wasRefreshed && (!p.isNews || p.filter.options.InPackage)
}

// predict warns of what the diff does not say, and reports whether an update is due.
// Complete adds the family's own part to the update. It is nil if the object is to be replaced.
func (p *planning) predict(isChanged bool, complete func(update.Update) update.Update, drifts func() []injection.Drift) (isDue bool) {
	mode := p.mode(p.next)
	var prediction update.Prediction
	// If nothing else has changed, the prediction decides whether there is an update at all.
	if complete != nil && (isChanged && p.isNews || !isChanged && mode.Readmit) {
		var err error
		prediction, err = complete(p.update(p.resource, p.next)).Predict(p.ctx, p.object, p.live)
		p.unanswered = cmp.Or(p.unanswered, prediction.Unanswered, err)
	}
	if p.isRepeated() && errors.Is(p.unanswered, dryrun.ErrNoAnswer) {
		p.report(wire.Error, p.title()+" was not updated",
			fmt.Sprintf("hooktrail cannot tell whether the update would do what its plan said, because %s. Apply again.", denial.OneLine(p.unanswered)))
	} else if p.isNews {
		p.warnOfRevisions(prediction.Revisions)
		if isChanged && !p.isRepeated() {
			p.warnOfDrift(drifts())
		}
		if p.unanswered != nil && (isChanged || mode.Readmit) {
			p.warnOfUnanswered(p.unanswered)
		}
	}
	isDue = isChanged || len(prediction.Revisions) > 0
	if !isDue && mode.Remember && p.asked != nil {
		p.next.StateOnly = new(p.asked.Kept())
	}
	return isDue || p.next.StateOnly != nil
}

// unfiltered returns a [planNote.Unfiltered].
func (p *planning) unfiltered(prior, planned cty.Value) (wire.Message, error) {
	return p.encode(nil, map[wire.Field]cty.Value{wire.ApplyPriorState: prior, wire.ApplyPlannedState: planned})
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
