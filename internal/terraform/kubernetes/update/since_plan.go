package update

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/record"
)

// ErrChangedSincePlan means that the update was not sent, because it would not do what its plan said.
var ErrChangedSincePlan = errors.New("something that the plan hid has changed since, so nothing was written. Plan again, with a refresh")

// lostSincePlan returns the entries that explained the object for the plan, and that no longer do.
// A value that admission or a known controller has renewed has an entry still, and is not among them.
func (u Update) lostSincePlan(entries []record.Entry) []record.Entry {
	holding := map[string]bool{}
	for _, e := range entries {
		holding[e.ID()] = holding[e.ID()] || e.Digest != matchesNothing
	}
	return slices.DeleteFunc(slices.Clone(u.HiddenInPlan), func(e record.Entry) bool { return e.Digest == matchesNothing || holding[e.ID()] })
}

// checkLost returns an error unless the object is as the plan showed it wherever an entry was lost. Otherwise the update
// would remove what the plan never showed, or the provider's patch would meet another element at its index.
//
//	state                    subjects: [alice, leaver]           the patch removes index 1
//	live at the plan         subjects: [sre, alice, leaver]      sre is hidden
//	live now                 subjects: [oncall, alice, leaver]   an error, since index 1 is alice
//	or, with sre deleted     subjects: [alice, leaver]           no error
func checkLost(lost []record.Entry, withoutInjections, inState map[string]any) error {
	withoutInjections, inState = apitypes.AsStored(withoutInjections), apitypes.AsStored(inState)
	var changed []string
	for _, e := range lost {
		place := e.Path
		// An element that was edited may have another name now, so its whole list counts.
		if i := slices.IndexFunc(place, isUnkeyed); i >= 0 {
			place = place[:i]
		} else if place.Last().IsElement() {
			place = place[:len(place)-1]
		}
		now, planned := jsondiff.At(withoutInjections, place), jsondiff.At(inState, place)
		isEmpty := record.Sum(now) == record.Sum(nil)
		if isSame := planned == nil && isEmpty || planned != nil && jsondiff.Covers(now, planned); !isSame {
			changed = append(changed, place.String())
		}
	}
	if len(changed) == 0 {
		return nil
	}
	slices.Sort(changed)
	return fmt.Errorf("%w. The change is in %s", ErrChangedSincePlan, strings.Join(slices.Compact(changed), ", "))
}
