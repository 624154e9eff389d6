package kubernetes

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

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
	resource update.Resource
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
	// unanswered is the first reason why admission could not be asked.
	unanswered error
	// isNews is false if Terraform is repeating a plan that it has shown.
	isNews bool
	// wasRefreshed is false under -refresh=false, and when Terraform repeats a plan.
	wasRefreshed bool
}

// startPlanning returns nil if there is no line, or the plan must stay as plain Terraform made it.
func (c *call) startPlanning(subject record.Subject, r update.Resource) (*planning, error) {
	o, err := c.reach(subject, &r)
	// The apply will know the settings, and will repeat this plan with a line. Both must hide what the note explains.
	if r.Style == update.Typed && errors.Is(c.noLine, settings.ErrUnknown) {
		o = newObject(nil, apiproxy.Ref{Namespace: subject.Namespace}, subject, r)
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
	if p.live == nil && p.noLine == nil {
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
	if p.mode(p.next).NoDryRuns || !p.mayAsk() || !p.resource.MayHaveUnexplained(p.live) {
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
	} else if p.unanswered != nil {
		p.filter.unexplained.Store(p.uid(), true)
	}
	return explanation.ForAnyView(p.live)
}

// mayAsk is false if Terraform repeats a plan that admission had no part in. The plan must
// come out as it was approved, even if the apply has a line or a user that the plan lacked.
func (p *planning) mayAsk() bool {
	_, wasUnexplained := p.filter.unexplained.Load(p.uid())
	couldNotAsk := wasUnexplained || p.next.ReadOnly || p.next.RefreshedWithoutLine
	return p.filter.options.SavedPlan.allowsAsking(p.uid()) && (p.wasRefreshed || !couldNotAsk)
}

// isRepeated reports whether Terraform is making a plan again in order to apply it.
// In a package, a plan without a refresh is most likely such a one.
func (p *planning) isRepeated() bool {
	return !p.wasRefreshed && (!p.isNews || p.filter.options.InPackage)
}

// foresee warns of what the diff does not say, and reports whether an update is due.
// Complete adds the family's own part to the update. It is nil if the object is to be replaced.
func (p *planning) foresee(isChanged bool, complete func(update.Update) update.Update, drifts func() []update.Drift) (isDue bool) {
	mode := p.mode(p.next)
	var prediction update.Prediction
	// If nothing else has changed, the prediction decides whether there is an update at all.
	if complete != nil && (isChanged && p.isNews || !isChanged && mode.Readmit) {
		var err error
		prediction, err = complete(p.update(p.resource, p.next)).Predict(p.ctx, p.object, p.live)
		p.unanswered = cmp.Or(p.unanswered, prediction.Unanswered, err)
	}
	if p.isRepeated() && errors.Is(p.unanswered, update.ErrNoAnswer) {
		p.report(wire.Error, p.title()+" was not updated",
			fmt.Sprintf("hooktrail cannot tell whether the update would do what its plan said, because %s. Apply again.", oneLine(p.unanswered)))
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
	p.next.StateOnly = !isDue && mode.Remember && len(p.next.Explained) > 0
	return isDue || p.next.StateOnly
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
