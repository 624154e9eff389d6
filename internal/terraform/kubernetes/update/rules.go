package update

import (
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// ruleEntries describes what controllers did to a webhook configuration. No webhook
// is called for those, so only the field manager of a value tells who set it.
func (r Resource) ruleEntries(live map[string]any) []record.Entry {
	others := slices.DeleteFunc(ownership.Managers(live), func(m ownership.Manager) bool { return m.Name == r.Manager })
	if len(others) == 0 {
		return nil
	}
	rules := controllers.BuiltIn()
	if r.PublishedRules != nil {
		rules = append(rules, r.PublishedRules()...)
	}
	var entries []record.Entry
	for _, rule := range rules {
		named := slices.DeleteFunc(slices.Clone(others), func(m ownership.Manager) bool { return !rule.Names(m.Name) })
		if len(named) > 0 && controllers.CoversKind(rule.Kinds, record.SubjectOf(live)) {
			entries = append(entries, r.entriesUnder(rule, nil, dryrun.Content(live), ownership.ClaimOf(named...))...)
		}
	}
	return entries
}

// entriesUnder describes the owned values at and below a path that the rule covers.
func (r Resource) entriesUnder(rule controllers.Rule, path record.Path, value any, owned ownership.Claim) []record.Entry {
	if !owned.Any() {
		return nil
	}
	_, isScalar := record.ScalarText(value)
	if len(path) > 0 && (isScalar || path.Last().IsElement()) && rule.CoversPath(path) {
		applied := jsondiff.At(r.Applied, path)
		isSame := applied != nil && record.Sum(applied) == record.Sum(value)
		switch {
		case r.Style == Manifest && (isSame || applied == nil && isScalar && r.Computed != nil && r.Computed(path.FieldNames())):
			return nil // It makes no difference.
		case applied == nil || isSame || r.MayBeUnapplied:
			// A typed resource's state has whatever a plain run read, so only a plan can tell whether it is configured.
			return []record.Entry{byController(jsondiff.Change{Path: slices.Clone(path), Op: record.Added, After: value})}
		case isScalar:
			return []record.Entry{byController(jsondiff.Change{Path: slices.Clone(path), Op: record.Changed, Before: applied, After: value})}
		}
	}
	var entries []record.Entry
	for _, name := range slices.Sorted(maps.Keys(asObject(value))) {
		child := asObject(value)[name]
		entries = append(entries, r.entriesUnder(rule, append(path, record.Step{Field: name}), child, owned.Member(name, child))...)
	}
	list, _ := value.([]any)
	steps := record.Steps(list)
	for i, element := range owned.Elements(list) {
		entries = append(entries, r.entriesUnder(rule, append(path, steps[i]), list[i], element)...)
	}
	return entries
}

func byController(c jsondiff.Change) record.Entry {
	e := c.Entry()
	e.By, e.Evidence = record.Controller, record.Inferred
	return e
}

// asLeftovers adds, for each value that a controller is inferred to have replaced, an entry by which
// that value is its addition too. State may have it from a plain run, before the controller renewed it.
func asLeftovers(entries []record.Entry) []record.Entry {
	for _, e := range entries {
		if e.Op == record.Changed && e.By == record.Controller && e.Evidence == record.Inferred && e.User == "" {
			entries = append(entries, record.Entry{Path: e.Path, Op: record.Added, By: e.By, Evidence: e.Evidence, Digest: e.Was})
		}
	}
	return entries
}

// partEntries returns the entries of somebody else's record that are about the keys of a part.
func (r Resource) partEntries(entries []record.Entry) []record.Entry {
	var own []record.Entry
	for _, e := range entries {
		applied := jsondiff.At(r.Applied, e.Path)
		switch {
		case e.Op == record.Added:
			// Taints are one value, which the part owns whole.
			if taints := record.FieldPath("spec", "taints"); !jsondiff.HasPrefix(e.Path, taints) || jsondiff.At(r.Applied, taints) == nil {
				continue
			}
		case applied == nil || e.Op == record.Reordered || e.Was == "" && r.MayBeUnapplied:
			continue
		case e.Was == "":
			e.Was = record.Sum(applied) // An update has only the new value, and must not take it for the replaced one.
		}
		own = append(own, e)
	}
	return own
}
