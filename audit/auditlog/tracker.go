package auditlog

import (
	"slices"

	"github.com/hooktrail/hooktrail/audit"
	"github.com/hooktrail/hooktrail/audit/cluster"
	"github.com/hooktrail/hooktrail/audit/internal/blame"
	"github.com/hooktrail/hooktrail/record"
)

// Tracker follows chosen fields through audit logs. Its memory depends on the
// number of fields, not on the length of the logs. The zero value is ready.
type Tracker struct {
	watched map[objectKey][]watched
}

type objectKey struct{ group, resource, namespace, name string }

type watched struct {
	record.Entry
	origin *audit.Origin
}

// Watch has later reads fill in the origin of an entry. Controllers' entries name their writer already.
func (t *Tracker) Watch(object cluster.Ref, e record.Entry, origin *audit.Origin) {
	if e.By != record.Webhook {
		return
	}
	if t.watched == nil {
		t.watched = map[objectKey][]watched{}
	}
	key := objectKey{object.Kind.Resource.Group, object.Kind.Resource.Resource, object.Namespace, object.Name}
	t.watched[key] = append(t.watched[key], watched{e, origin})
}

// Unnamed counts the watched fields for which no webhook is known for certain.
func (t *Tracker) Unnamed() int {
	count := 0
	for _, fields := range t.watched {
		for _, f := range fields {
			if len(f.origin.Webhooks) == 0 {
				count++
			}
		}
	}
	return count
}

func (t *Tracker) observe(e event) {
	fields := t.watched[e.object()]
	if len(fields) == 0 || !e.isStored() {
		return
	}
	mutations := e.mutations()
	hasPatches := !slices.ContainsFunc(mutations, func(m mutation) bool { return m.patch == nil })
	var versions []any
	if submitted := e.submitted(); submitted != nil && hasPatches {
		versions = append(versions, submitted)
		for i, m := range mutations {
			versions = append(versions, applied(versions[i], m.patch))
		}
	}
	for _, f := range fields {
		if e.creates() {
			*f.origin = audit.Origin{} // What went before was another object of the same name.
		}
		switch {
		case !hasPatches:
			for _, m := range mutations {
				f.suspect(m.webhook)
			}
		case !f.replay(versions, mutations):
			f.match(mutations)
		}
	}
}

// replay attributes the field from the object's versions between webhooks, and reports whether any has the field.
func (f watched) replay(versions []any, mutations []mutation) bool {
	values := blame.Follow(versions, f.Path)
	if !slices.ContainsFunc(values, func(value any) bool { return value != nil }) {
		return false
	}
	var changers []audit.Webhook
	for _, step := range blame.Steps(values, f.Op) {
		if m := mutations[step]; !f.mayHaveCarried(m, values[step], values[step+1]) {
			changers = append(changers, m.webhook)
		}
	}
	_, wasObject := values[0].(map[string]any)
	switch {
	case len(changers) == 0:
	case !f.holds(values[len(values)-1]):
		f.suspect(changers...) // A write that the log lacks may have brought the present value.
	case wasObject && f.Op == record.Added:
		f.name(slices.Concat(f.origin.Webhooks, changers)...)
	default:
		f.name(changers...)
	}
	return true
}

// mayHaveCarried reports whether a change may be no more than what the log lacks,
// defaults and built-in admission, showing up in a patch that replaces something larger.
func (f watched) mayHaveCarried(m mutation, before, after any) bool {
	was := record.FieldsOf(before)
	switch {
	case before == nil && f.Evidence == record.Inferred:
		return !slices.ContainsFunc(m.patch, func(o operation) bool { return f.bearingOf(o) == sets })
	case before == nil:
		return record.Sum(after) == f.Was
	case f.Op == record.Reordered || was.IsZero() || len(was.Missing(record.FieldsOf(after), nil)) > 0:
		return false
	}
	return !slices.ContainsFunc(m.patch, func(o operation) bool {
		pointer := tokens(o.Path)
		return len(pointer) > len(f.Path) && f.isAlong(pointer)
	})
}

// holds reports whether a value from the log is the recorded one, short of defaults.
func (f watched) holds(value any) bool {
	switch {
	case f.Op == record.Removed || value == nil:
		return f.Op == record.Removed && value == nil
	case f.Op == record.Reordered || f.Seal != "" || record.Sum(value) == f.Digest:
		return true
	}
	fields := record.FieldsOf(value)
	return !fields.IsZero() && len(fields.Missing(f.Fields, nil)) == 0
}

func (f watched) name(webhooks ...audit.Webhook) {
	*f.origin = audit.Origin{Webhooks: appendNew(nil, webhooks)}
}

func (f watched) suspect(webhooks ...audit.Webhook) {
	if len(f.origin.Webhooks) == 0 {
		f.origin.Candidates = appendNew(f.origin.Candidates, webhooks)
	}
}

func appendNew(list, webhooks []audit.Webhook) []audit.Webhook {
	for _, webhook := range webhooks {
		if !slices.Contains(list, webhook) {
			list = append(list, webhook)
		}
	}
	return list
}
