package kubernetes

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/hooktrail/hooktrail/internal/terraform/accepted"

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
	// toAccept and toOffer are for the file of accepted fields.
	toAccept, toOffer []accepted.Field
	// unexplained has a line for each difference that admission seems to have made, and that the plan shows.
	unexplained []string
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
	c.planning = p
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

// isRepeated reports whether Terraform is making a plan again in order to apply it.
// In a package, that is any plan without a refresh, unless the command line asks for none.
func (p *planning) isRepeated() bool {
	return !p.wasRefreshed && (!p.isNews || p.filter.options.InPackage && !p.filter.options.NoRefresh)
}

// predict warns of what the diff does not say, and reports whether an update is due.
// Complete adds the family's own part to the update. It is nil if the object is to be replaced.
func (p *planning) predict(isChanged bool, complete func(update.Update) update.Update, drifts func() []injection.Drift) (isDue bool) {
	mode := p.mode(p.next)
	var prediction update.Prediction
	// If nothing else has changed, the prediction decides whether there is an update at all.
	if complete != nil && (isChanged && p.isNews && !p.isRepeated() || !isChanged && mode.Readmit) {
		var err error
		prediction, err = complete(p.update(p.object, p.resource, p.next)).Predict(p.ctx, p.object, p.live)
		p.unanswered = cmp.Or(p.unanswered, prediction.Unanswered, err)
		// Partial resources share their object, so each one's write outdates the plans of the others.
		if prediction.Planned != nil && !p.resource.IsPartial && p.filter.options.Applies {
			p.filter.planned.Store(p.plannedKey(p.object, p.resource), prediction.Planned)
		}
	}
	if p.isRepeated() && errors.Is(p.unanswered, dryrun.ErrNoAnswer) {
		p.report(wire.Error, p.title()+" was not updated",
			fmt.Sprintf("hooktrail cannot tell whether the update would do what its plan said, because %s. Apply again.", denial.OneLine(p.unanswered)))
	} else if p.isNews {
		p.warnOfRevisions(prediction.Revisions)
		if isChanged && !p.isRepeated() {
			p.warnOfDrift(drifts())
			p.warnOfUnexplained()
		}
		if p.unanswered != nil && (isChanged || mode.Readmit) {
			p.warnOfUnanswered(p.unanswered)
		}
	}
	return isChanged || len(prediction.Revisions) > 0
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
