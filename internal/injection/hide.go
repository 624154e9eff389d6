package injection

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
)

// Hide undoes injections in an object as a resource shows it, which may lack fields and spell values in its own way.
// It returns the changes that it undid. A change stays if the wanted object has it too, and so does an addition
// where that has a value of its own. Known is the object as the resource last showed it, whose spelling and defaults come back.
//
//	shown     {labels: {team: a, tier: b}, image: mirror/nginx}   all three are injected
//	wanted    {labels: {tier: c}, image: nginx}
//	result    {labels: {tier: b}, image: nginx}
func Hide(injections jsondiff.Delta, shown, wanted, known map[string]any) (visible map[string]any, hidden []*jsondiff.Change) {
	inKnown := injections.Sites(known)
	visible = injections.Edit(shown, wanted, func(c *jsondiff.Change, at jsondiff.Site) any {
		isAddition := c.Op == record.Added && !c.IsAtomicList()
		if isAddition && at.Beside != nil || at.Value == nil && at.Beside == nil || at.Beside != nil && jsondiff.Covers(at.Value, at.Beside) && !jsondiff.Covers(c.Before, at.Beside) {
			return at.Value
		}
		if hidden = append(hidden, c); c.Op != record.Added && isSpellingOf(c, inKnown[c].Value) {
			return inKnown[c].Value
		}
		return c.Before
	})
	return visible, hidden
}

// isSpellingOf reports whether a value is the earlier one of a change, with or without its defaults.
func isSpellingOf(c *jsondiff.Change, value any) bool {
	return value != nil && jsondiff.Covers(value, c.Before) && jsondiff.Covers(jsondiff.WithDefaults(c.Schema, c.Before, value), value)
}

// WithTakenOver adds the injected scalars that the configuration now sets to the
// value that they have. The object does not change by that, so it must not be replaced.
func (e Explanation) WithTakenOver(visible, configured map[string]any) map[string]any {
	inConfigured := e.All.Sites(configured)
	return e.All.Edit(visible, visible, func(c *jsondiff.Change, at jsondiff.Site) any {
		value := inConfigured[c].Value
		if _, isScalar := record.ScalarText(value); isScalar && c.Op == record.Added && !c.Path.Last().IsElement() && jsondiff.Covers(c.After, value) {
			return value
		}
		return at.Value
	})
}

// Place is where an injection is.
type Place struct {
	Path record.Path `json:"path"`
	Op   record.Op   `json:"op"`
	// ByController is true if admission has no part in it.
	ByController bool `json:"byController,omitempty"`
}

// PlacesOf returns the places of injections.
func (e Explanation) PlacesOf(changes []*jsondiff.Change) []Place {
	byController := map[string]bool{}
	for _, c := range e.ByControllers.Changes {
		byController[c.ID] = true
	}
	for _, c := range e.ByAdmission.Changes {
		byController[c.ID] = false
	}
	places := make([]Place, len(changes))
	for i, c := range changes {
		places[i] = Place{c.Path, c.Op, byController[c.ID]}
	}
	return places
}

// IsAt reports whether a change is at one of the places.
func IsAt(places []Place, c *jsondiff.Change) bool {
	return slices.ContainsFunc(places, func(place Place) bool { return slices.Equal(place.Path, c.Path) })
}

// Without undoes the injections at some places in another version of the object. An addition goes with any value.
// A rewrite or a removal is undone only if that version has it too.
func (e Explanation) Without(places []Place, object map[string]any) map[string]any {
	if len(places) == 0 {
		return object
	}
	injections := e.All.Only(func(c *jsondiff.Change) bool { return IsAt(places, c) })
	return injections.Edit(object, nil, func(c *jsondiff.Change, at jsondiff.Site) any {
		isRewritten := at.Value != nil && jsondiff.Covers(c.After, at.Value)
		isRemoved := at.Value == nil && c.After == nil && !at.IsOrphaned
		if c.Op == record.Added || isRewritten || isRemoved {
			return c.Before
		}
		return at.Value
	})
}

// Evidence is how an injection is known.
type Evidence int

// An injection is in the memory or in the record, or follows from a dry run, from what is known
// without seeing a write, or from the file of accepted fields.
const (
	InMemory Evidence = iota
	InRecord
	ByDryRun
	ByRule
	ByAcceptance
)

// Source says who made an injection, and how that is known.
type Source struct {
	By record.Source
	// User names the controller.
	User     string
	Evidence Evidence
}

// SourceOf returns the source of the injection at a path.
func (e Explanation) SourceOf(path record.Path) Source {
	for length := len(path); length > 0; length-- {
		if source, isKnown := e.sources[path[:length].String()]; isKnown {
			return source
		}
	}
	return Source{By: record.Webhook}
}

// IsRecorded reports whether a verified record describes all of an injection.
func (e Explanation) IsRecorded(c *jsondiff.Change) bool {
	return !slices.ContainsFunc(c.Elements(), func(part *jsondiff.Change) bool { return e.SourceOf(part.Path).Evidence != InRecord })
}

// Leftovers are the injections that the state of a typed resource has, because plain Terraform read them or because the
// configuration sets them. A refresh gets no configuration, so it cannot tell which. It leaves them for the plan.
type Leftovers struct {
	Pair
	// Rewrites are the recorded changes and removals whose earlier values only a configuration can supply.
	Rewrites []record.Entry `json:"rewrites,omitempty"`
}

// LeftoversIn returns the injections that a visible object still has.
func (e Explanation) LeftoversIn(visible map[string]any) Leftovers {
	bare := e.All.Edit(visible, nil, func(c *jsondiff.Change, at jsondiff.Site) any {
		// What state has in a place that a rule covers may be the controller's previous value.
		if c.Op == record.Added || e.SourceOf(c.Path).Evidence == ByRule && !c.IsAtomicList() {
			return nil
		}
		if at.Value == nil && c.After != nil || at.Value != nil && jsondiff.Covers(c.Before, at.Value) && !jsondiff.Covers(c.After, at.Value) {
			return at.Value
		}
		return c.Before
	})
	leftovers := Leftovers{Pair: e.Resource.masked(jsondiff.Diff(e.Schema, bare, visible), e.Live)}
	for _, entry := range e.Unresolved {
		leftovers.Rewrites = append(leftovers.Rewrites, record.Entry{Path: entry.Path, Op: entry.Op, By: entry.By, Was: entry.Was})
	}
	return leftovers
}

// LeftoversIn returns the remembered injections that a visible object has just as they were stored. It needs no live object.
func (m Memory) LeftoversIn(s schema.Schema, visible map[string]any) Leftovers {
	sent, stored := jsondiff.Diff(s, withoutRemembered(jsondiff.Diff(s, m.Sent, m.Stored), visible), visible).Pair()
	return Leftovers{Pair: Pair{sent, stored}}
}

// Hide undoes the leftovers in the object that state shows, unless the configured object has them too.
// Planned is the configured object with the provider's defaults. It returns the places of what it undid.
func (l Leftovers) Hide(s schema.Schema, shown, configured, planned map[string]any) (map[string]any, []Place) {
	visible, hidden := Hide(jsondiff.Diff(s, l.Sent, l.Stored), shown, configured, planned)
	places, locator := Explanation{}.PlacesOf(hidden), record.NewLocator(visible)
	findings := make([]record.Finding, len(l.Rewrites))
	for i, entry := range l.Rewrites {
		location, _ := locator.Locate(entry.Path)
		findings[i] = record.Finding{Entry: entry, State: record.Matches, Location: location}
	}
	undone := overlay.Undo(visible, findings, overlay.Options{Intent: configured, References: []map[string]any{planned}})
	for _, f := range undone.Hidden {
		places = append(places, Place{f.Path, f.Op, f.By == record.Controller})
	}
	return undone.Visible, places
}
