package update

import (
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// draft is an update of one version of the object, before admission is asked.
type draft struct {
	explanation injection.Explanation
	intent      Intent
	// bare is the object without injections before Terraform's change, and injected leads from there to what admission stored.
	bare     map[string]any
	injected jsondiff.Delta
	// candidates are the injections that the configuration has not overruled.
	candidates []candidate

	noDryRuns, readmit bool
}

// candidate is an injection that the update may keep.
type candidate struct {
	*jsondiff.Change
	// intended is what Terraform's intent has in its place.
	intended any
	// isStranded is true for an addition whose surroundings the configuration has changed.
	isStranded bool
	// isFixed is true if it is not admission's to decide on, because another field manager owns it too or ignore_changes covers it.
	isFixed bool
}

// kept returns the value to send if admission says nothing about the injection.
func (c candidate) kept() any { return c.Onto(c.intended) }

func (u Update) newDraft(e injection.Explanation) (*draft, error) {
	intent, err := u.Writer.Intent(e)
	if err != nil {
		return nil, err
	}
	// Terraform has copied the ignored injections from state into its plan. That does not make them the configuration's.
	intent.Object, intent.Sent = e.Without(u.Ignored, intent.Object), e.Without(u.Ignored, intent.Sent)
	d := &draft{explanation: e, intent: intent, noDryRuns: u.NoDryRuns, readmit: u.Readmit}
	var admitted map[string]any
	d.bare, admitted = withEditedListsAsStored(e, intent.Object)
	d.injected = jsondiff.Diff(e.Schema, d.bare, admitted)

	sites, owners := d.injected.Sites(intent.Object), e.Senders().In(admitted)
	isNewlySet, hasChangedRemoval := map[string]bool{}, map[string]bool{}
	for _, place := range e.Resource.NewlySet(e.PlacesOf(d.injected.Changes)) {
		isNewlySet[place.Path.String()] = true
	}
	for c, at := range sites {
		if c.Op == record.Removed && !c.Path.Last().IsElement() && !c.Fits(at.Value) {
			hasChangedRemoval[c.Holder] = true
		}
	}
	for _, c := range d.injected.Changes {
		at, isInIntent := sites[c]
		isIgnored := injection.IsAt(u.Ignored, c)
		if !isInIntent || !c.Fits(at.Value) && !c.IsAtomicList() || isNewlySet[c.Path.String()] && !isIgnored {
			continue
		}
		// A webhook may have swapped a value for an addition, such as value for valueFrom, which then goes with that value.
		isStranded := at.IsOrphaned || c.Op == record.Added && hasChangedRemoval[c.Holder]
		if isStranded && !hasIndependentFields(e.Schema.Go.At(c.Path[:min(c.Shared, len(c.Path)-1)]).Struct()) {
			continue
		}
		isOthers := c.Op == record.Added && !c.IsAtomicList() && owners.At(c.Location).Others.OwnsItself()
		d.candidates = append(d.candidates, candidate{c, at.Value, isStranded, isOthers || isIgnored})
	}
	return d, nil
}

// withEditedListsAsStored returns the object without and with admission's injections. A list without keys that somebody has
// edited shows whole in the plan. If the update overwrites that edit, the list counts as what admission stored last time.
func withEditedListsAsStored(e injection.Explanation, intent map[string]any) (bare, admitted map[string]any) {
	inIntent, isEdited := e.Remembered.Sites(intent), map[*jsondiff.Change]bool{}
	bare = e.Remembered.Edit(e.Bare, nil, func(c *jsondiff.Change, at jsondiff.Site) any {
		intended := jsondiff.WithDefaults(c.Schema, inIntent[c].Value, at.Value)
		if isEdited[c] = c.IsAtomicList() && !c.Fits(at.Value) && !jsondiff.Equal(intended, at.Value); isEdited[c] {
			return c.Before
		}
		return at.Value
	})
	return bare, e.Remembered.Edit(e.Admitted, e.Admitted, func(c *jsondiff.Change, at jsondiff.Site) any {
		if isEdited[c] {
			return c.After
		}
		return at.Value
	})
}

// hasIndependentFields reports whether a field of the Go type means something
// without the others. A probe's timeout does not, nor a variable's valueFrom beside a value.
func hasIndependentFields(goType string) bool {
	return goType == "" || strings.HasSuffix(goType, "Spec") || strings.HasSuffix(goType, "SecurityContext") ||
		slices.Contains([]string{"ObjectMeta", "Container", "ResourceRequirements", "Capabilities", "Affinity", "PodDNSConfig"}, goType)
}

// values holds what to send in the place of injections. Where it has nothing, Terraform's intent is sent.
type values map[*jsondiff.Change]any

// allKept returns the values that keep every candidate.
func (d *draft) allKept() values {
	kept := make(values, len(d.candidates))
	for _, c := range d.candidates {
		kept[c.Change] = c.kept()
	}
	return kept
}

// with returns an object with the values in it.
func (d *draft) with(object map[string]any, v values) map[string]any {
	return d.injected.Edit(object, object, func(c *jsondiff.Change, at jsondiff.Site) any {
		if value, isChosen := v[c]; isChosen {
			return value
		}
		return at.Value
	})
}

// withControllers puts back what known controllers have done, unless the configuration has changed that value.
func (d *draft) withControllers(object map[string]any) map[string]any {
	return d.explanation.ByControllers.Edit(object, object, func(c *jsondiff.Change, at jsondiff.Site) any {
		if c.IsAtomicList() && !c.Fits(at.Value) && onlyAdds(c) {
			return withElementsOf(c, at.Value)
		}
		return c.Onto(at.Value)
	})
}

// toAsk leaves the elements of controllers out of lists without keys, so that an answer can be compared with what admission stored.
func (d *draft) toAsk(object map[string]any) map[string]any {
	return d.explanation.ByControllers.Apply(object, func(c *jsondiff.Change) bool { return !c.IsAtomicList() })
}

func onlyAdds(c *jsondiff.Change) bool {
	return !slices.ContainsFunc(c.Elements(), func(element *jsondiff.Change) bool { return element.Op != record.Added })
}

// withElementsOf returns another version of a list without keys with the elements that a change adds, and without those that it removes.
func withElementsOf(c *jsondiff.Change, value any) any {
	list, _ := value.([]any)
	head, _ := c.Ends()
	var added []any
	removed := map[string]int{}
	for _, element := range c.Elements() {
		if element.Op == record.Added && element != c {
			added = append(added, element.After)
		} else if element.Op == record.Removed && element != c {
			removed[c.Schema.Identities([]any{element.Before})[0]]++
		}
	}
	var rest []any
	for i, id := range c.Schema.Identities(list) {
		if removed[id]--; removed[id] < 0 {
			rest = append(rest, list[i])
		}
	}
	if list = c.Surrounded(rest, head, added[len(head):]); len(list) == 0 {
		return value
	}
	return list
}
