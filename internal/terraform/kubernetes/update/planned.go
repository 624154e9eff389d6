package update

import (
	"strings"
	"sync"
	"time"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// Planned is what a prediction has decided. An apply in the same process may carry it out without asking admission again.
type Planned struct {
	live, applied, intent, target, predicted map[string]any
	// group is the same for the updates that the same webhooks act on: those of one kind in one namespace, with injections in the same places.
	group string
}

func (d *draft) planned(chosen choice) *Planned {
	if chosen.predicted == nil || chosen.unanswered != nil {
		return nil
	}
	subject := record.SubjectOf(d.explanation.Live)
	group := []string{subject.APIVersion, subject.Kind, subject.Namespace}
	for _, c := range d.injected.Changes {
		group = append(group, c.ID)
	}
	return &Planned{d.explanation.Live, d.explanation.Resource.Applied, d.intent.Object, chosen.target, chosen.predicted, strings.Join(group, "\n")}
}

// Confirmations remembers for which groups of updates admission has just answered as it did in the plan.
//
// A webhook may change or go between a plan and its apply, even through that apply. So an update trusts its plan only
// if a sibling has asked again within the last moment. An apply of a few objects thus asks about each, and one of hundreds about a sample.
type Confirmations struct{ byGroup sync.Map }

const confirmationLasts = time.Second

func (c *Confirmations) cover(p *Planned) bool {
	if c == nil || p == nil {
		return false
	}
	stored, _ := c.byGroup.Load(p.group)
	at, _ := stored.(time.Time)
	return time.Since(at) < confirmationLasts
}

// note compares a plan with the decision that its apply has made afresh.
func (c *Confirmations) note(p *Planned, d Decision) {
	switch {
	case c == nil || p == nil:
	case d.Predicted != nil && jsondiff.Equal(p.target, d.Target) && jsondiff.Equal(dryrun.Content(p.predicted), dryrun.Content(d.Predicted)):
		c.byGroup.Store(p.group, time.Now())
	default:
		c.byGroup.Delete(p.group)
	}
}
