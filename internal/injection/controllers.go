package injection

import (
	"maps"
	"regexp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
)

// withoutControllers undoes what known controllers have done, and what changes no meaning.
func (e *Explanation) withoutControllers(content map[string]any, recorded []record.Entry, options overlay.Options) map[string]any {
	content = e.withoutRecorded(content, slices.Concat(recorded, e.ruleEntries(content)), record.Controller, options)
	content = e.withoutRecorded(content, e.version1Entries(record.Controller), record.Controller, options)
	if !e.Schema.Go.IsCustom() || e.Resource.Applied == nil {
		return content
	}
	// The API server respells only the built-in kinds. An operator respells its own with its first full update.
	return jsondiff.Diff(e.Schema, e.Resource.Applied, content).Edit(content, content, func(c *jsondiff.Change, at jsondiff.Site) any {
		if c.Op != record.Changed || c.Path[0].Field == "metadata" {
			return at.Value
		}
		value := asSpelled(c.Schema, c.Path.FieldNames(), c.Before, at.Value)
		if !jsondiff.Equal(value, at.Value) {
			e.sources[c.Path.String()] = Source{By: record.Controller, Evidence: ByRule}
		}
		return value
	})
}

// IsRespelling reports whether a change leaves the meaning as it was.
func IsRespelling(c *jsondiff.Change) bool {
	return c.Op == record.Changed && jsondiff.Equal(asSpelled(c.Schema, c.Path.FieldNames(), c.Before, c.After), c.Before)
}

// asSpelled returns a live value with the applied spelling of each scalar that means the same.
func asSpelled(s schema.Schema, names []string, applied, live any) any {
	switch has := live.(type) {
	case map[string]any:
		sent, _ := applied.(map[string]any)
		object := maps.Clone(has)
		for name, child := range has {
			object[name] = asSpelled(s.Member(name), append(names, name), sent[name], child)
		}
		return object
	case []any:
		sent, _ := applied.([]any)
		list := slices.Clone(has)
		for i := range min(len(sent), len(list)) {
			list[i] = asSpelled(s.Element(), names, sent[i], has[i])
		}
		return list
	}
	// The field must be known to hold a quantity, since the versions 1.10 and 1.1 are equal quantities too.
	isResource := len(names) > 2 && names[len(names)-3] == "resources" && slices.Contains([]string{"limits", "requests"}, names[len(names)-2])
	if (isResource || s.IsIntOrString()) && areEqualQuantities(applied, live) || isGoSpelling(applied, live) {
		return applied
	}
	return live
}

// quantityText leaves out a text such as 1e999999999, which takes minutes to work out.
var quantityText = regexp.MustCompile(`^[-+]?[\d.]{1,24}([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d\d?)?$`)

func areEqualQuantities(a, b any) bool {
	var quantities []resource.Quantity
	for _, value := range []any{a, b} {
		text, _ := record.ScalarText(value)
		if !quantityText.MatchString(text) {
			return false
		}
		quantity, err := resource.ParseQuantity(text)
		if err != nil {
			return false
		}
		quantities = append(quantities, quantity)
	}
	return quantities[0].Cmp(quantities[1]) == 0
}

// isGoSpelling reports whether live is the very text that an operator in Go writes for the applied duration or time, such as 5m0s for 5m.
func isGoSpelling(applied, live any) bool {
	text, _ := applied.(string)
	if duration, err := time.ParseDuration(text); err == nil && text != "0" {
		return live == duration.String()
	}
	moment, err := time.Parse(time.RFC3339, text)
	return err == nil && live == moment.UTC().Format(time.RFC3339Nano)
}

// ruleEntries describes what controllers did to a webhook configuration. No webhook
// is called for those, so only the field manager of a value tells who set it.
func (e *Explanation) ruleEntries(content map[string]any) []record.Entry {
	r, subject := e.Resource, record.SubjectOf(e.Live)
	if subject.Group() != controllers.AdmissionGroup || r.IsPartial {
		return nil
	}
	others := slices.DeleteFunc(ownership.Managers(e.Live), r.IsOwn)
	if len(others) == 0 {
		return nil
	}
	var entries []record.Entry
	for _, rule := range append(controllers.BuiltIn(), r.Cluster.Rules()...) {
		named := slices.DeleteFunc(slices.Clone(others), func(m ownership.Manager) bool { return !rule.Names(m.Name) })
		if len(named) > 0 && controllers.CoversKind(rule.Kinds, subject) {
			entries = append(entries, r.entriesUnder(rule, nil, content, ownership.ClaimOf(named...))...)
		}
	}
	for _, entry := range entries {
		e.sources[entry.Path.String()] = Source{By: record.Controller, Evidence: ByRule}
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
		entry := record.Entry{Path: slices.Clone(path), Op: record.Added, By: record.Controller, Exact: record.ExactSum(value)}
		switch applied := jsondiff.At(r.Applied, path); {
		case applied == nil || jsondiff.Covers(value, applied) || r.MayBeUnapplied:
			// The state of a typed resource has whatever a plain run read, so only a plan can tell whether it is configured.
			return []record.Entry{entry}
		case isScalar:
			entry.Op, entry.Was = record.Changed, record.WasSum(applied)
			return []record.Entry{entry}
		}
	}
	var entries []record.Entry
	object, _ := value.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(object)) {
		entries = append(entries, r.entriesUnder(rule, append(path, record.Step{Field: name}), object[name], owned.Member(name, object[name]))...)
	}
	if list, isList := value.([]any); isList {
		steps := record.Steps(path.Last().Field, list)
		for i, element := range owned.Elements(list) {
			entries = append(entries, r.entriesUnder(rule, append(path, steps[i]), list[i], element)...)
		}
	}
	return entries
}
