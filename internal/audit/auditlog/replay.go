package auditlog

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
)

// versionsOf returns the object before the first webhook and after each, or nil if the event lacks the object.
func versionsOf(e event, mutations []mutation) []any {
	submitted := e.submitted()
	if submitted == nil {
		return nil
	}
	// A patch that replaces all of the spec has the API server's spelling, which must not look like a change.
	versions, object := []any{apitypes.AsStored(submitted)}, submitted
	for _, m := range mutations {
		object = applied(object, m.patch)
		versions = append(versions, apitypes.AsStored(object))
	}
	return versions
}

func schemaOf(versions []any) schema.Schema {
	if len(versions) == 0 {
		return schema.Schema{}
	}
	submitted, _ := versions[0].(map[string]any)
	return schema.Of(submitted)
}

// replay returns the webhooks that gave the field its recorded value. isFound is false if no version has the field.
func (f *watched) replay(versions []any, mutations []mutation) (changers []audit.Webhook, isFound bool) {
	values := audit.Follow(schemaOf(versions), versions, f.Path)
	if !slices.ContainsFunc(values, func(value any) bool { return value != nil }) {
		return nil, false
	}
	if !f.holds(values[len(values)-1]) {
		return nil, true
	}
	for _, step := range audit.ChangingSteps(schemaOf(versions).At(f.Path), values, f.Op) {
		if m := mutations[step]; !f.mayHaveCarried(m, values[step], values[step+1]) {
			changers = append(changers, m.webhook)
		}
	}
	if _, wasObject := values[0].(map[string]any); wasObject && f.Op == record.Added && len(changers) > 0 {
		changers = slices.Concat(f.origin.Webhooks, changers) // They edited what an earlier write had added.
	}
	return appendNew(nil, changers), true
}

func (f *watched) endsWithValue(versions []any) bool {
	values := audit.Follow(schemaOf(versions), versions, f.Path)
	return f.holds(values[len(values)-1])
}

// mayHaveCarried reports whether a change may be no more than what the log lacks,
// defaults and built-in admission, showing up in a patch that replaces something larger.
func (f *watched) mayHaveCarried(m mutation, before, after any) bool {
	was := record.FieldsOf(before)
	switch {
	case before == nil && f.Evidence == record.Inferred:
		return !slices.ContainsFunc(m.patch, func(o operation) bool { return f.bearingOf(o) == sets })
	case before == nil:
		return f.Replaced(after)
	case f.Op == record.Reordered || was.IsZero() || len(was.Missing(record.FieldsOf(after), nil)) > 0:
		return false
	}
	return !slices.ContainsFunc(m.patch, func(o operation) bool {
		pointer := tokens(o.Path)
		return len(pointer) > len(f.Path) && f.isAlong(pointer)
	})
}

// holds reports whether a value from the log is the recorded one, short of defaults.
func (f *watched) holds(value any) bool {
	switch {
	case f.Op == record.Removed || value == nil:
		return f.Op == record.Removed && value == nil
	case f.Op == record.Reordered || f.Seal != "" || record.Sum(value) == f.Digest:
		return true
	}
	fields := record.FieldsOf(value)
	return !fields.IsZero() && len(fields.Missing(f.Fields, nil)) == 0
}
