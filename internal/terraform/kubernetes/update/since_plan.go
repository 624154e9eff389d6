package update

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// ErrChangedSincePlan means that the update was not sent, because it would not do what its plan said.
var ErrChangedSincePlan = errors.New("something that the plan hid has changed since, so nothing was written. Plan again, with a refresh")

// checkSincePlan returns an error unless the object is as the plan showed it wherever an injection is no longer explained.
// Otherwise the update would remove what the plan never showed, or the provider's patch would meet another element at its index.
//
//	state                    subjects: [alice, leaver]           the patch removes index 1
//	live at the plan         subjects: [sre, alice, leaver]      sre is hidden
//	live now                 subjects: [oncall, alice, leaver]   an error, since index 1 is alice
//	or, with sre deleted     subjects: [alice, leaver]           no error
func (u Update) checkSincePlan(e injection.Explanation) error {
	isSettled := map[string]bool{}
	for _, place := range e.PlacesOf(e.All.Changes) {
		isSettled[place.Path.String()] = !place.ByController
	}
	inBare, inState := record.NewLocator(e.Bare), record.NewLocator(e.Resource.Applied)
	var changed []string
	isChecked := map[string]bool{}
	for _, place := range u.HiddenInPlan {
		// Where a controller's part of a list is still explained, admission's may not be.
		if byAdmission, isExplained := isSettled[place.Path.String()]; isExplained && (byAdmission || place.ByController) {
			continue
		}
		path := place.Path
		if path.Last().IsElement() {
			path = path[:len(path)-1] // An element that was edited may have another key now.
		}
		if isChecked[path.String()] {
			continue
		}
		isChecked[path.String()] = true
		_, now := inBare.Locate(path)
		_, planned := inState.Locate(path)
		if isEmpty := record.Sum(now) == record.Sum(nil); planned == nil && !isEmpty || planned != nil && !jsondiff.Covers(now, planned) {
			changed = append(changed, path.String())
		}
	}
	if len(changed) == 0 {
		return nil
	}
	slices.Sort(changed)
	return fmt.Errorf("%w. The change is in %s", ErrChangedSincePlan, strings.Join(changed, ", "))
}
