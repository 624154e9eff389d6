package auditlog

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/record"
)

// Tracker follows chosen fields through audit logs. Its memory depends on the
// number of fields, not on the length of the logs. The zero value is ready.
type Tracker struct {
	watched map[objectKey][]*watched
}

type objectKey struct{ group, resource, namespace, name string }

type watched struct {
	record.Entry
	origin *audit.Origin
	// replaced is nil if nobody has asked for that value.
	replaced *any
	doubt    Doubt
}

// Doubt says why the logs name no webhook for a field.
type Doubt string

// The doubts, each of which completes "Fields ...".
const (
	NotLogged  Doubt = "whose write is not in the log"
	NoPatches  Doubt = "whose write is logged at level Metadata, without the patches that Request has"
	Indistinct Doubt = "whose write is logged, but with patches that do not tell the webhooks apart"
)

// Watch has later reads fill in the origin of an entry. Controllers' entries name their writer already.
func (t *Tracker) Watch(object cluster.Ref, e record.Entry, origin *audit.Origin) {
	t.WatchReplaced(object, e, origin, nil)
}

// WatchReplaced is [Tracker.Watch] that also fills in the value which the entry replaced, if a request has it.
func (t *Tracker) WatchReplaced(object cluster.Ref, e record.Entry, origin *audit.Origin, replaced *any) {
	if e.By != record.Webhook {
		return
	}
	if t.watched == nil {
		t.watched = map[objectKey][]*watched{}
	}
	key := objectKey{object.Kind.Resource.Group, object.Kind.Resource.Resource, object.Namespace, object.Name}
	t.watched[key] = append(t.watched[key], &watched{e, origin, replaced, NotLogged})
}

// Unnamed counts the watched fields for which no webhook is known for certain.
func (t *Tracker) Unnamed() int {
	count := 0
	for _, n := range t.Doubts() {
		count += n
	}
	return count
}

// Doubts counts the [Tracker.Unnamed] fields by cause.
func (t *Tracker) Doubts() map[Doubt]int {
	counts := map[Doubt]int{}
	for _, fields := range t.watched {
		for _, f := range fields {
			if len(f.origin.Webhooks) == 0 && !f.origin.BuiltIn {
				counts[f.doubt]++
			}
		}
	}
	return counts
}

// write is one stored write, prepared for all fields of its object.
type write struct {
	event
	testimony  testimony
	mutations  []mutation
	hasPatches bool
	versions   []any
}

func (t *Tracker) observe(e event) {
	fields := t.watched[e.object()]
	if len(fields) == 0 || !e.isStored() {
		return
	}
	w := write{event: e, testimony: e.testimony(), mutations: e.mutations()}
	if w.hasPatches = !slices.ContainsFunc(w.mutations, func(m mutation) bool { return m.patch == nil }); w.hasPatches {
		w.versions = versionsOf(e, w.mutations)
	}
	for _, f := range fields {
		if e.creates() {
			*f.origin, f.doubt = audit.Origin{}, NotLogged // What went before was another object of the same name.
		}
		switch isMaker := w.testimony.names(f.Entry); {
		case isMaker && !w.sendsBack(f.Entry):
			f.attributeMaker(w)
		case !isMaker && w.testimony.isComplete || e.ObjectRef.Subresource != "":
			continue
		default:
			f.attributeUnwitnessed(w)
		}
		f.findReplaced(w)
	}
}

// sendsBack reports whether the request of an update may itself hold an addition. Plain Terraform
// sends one back with padding, and the recorder then lists it as new.
func (w write) sendsBack(e record.Entry) bool {
	last := e.Path.Last()
	spelled := fmt.Sprintf("%q:%q", last.Key, last.Value)
	if !last.IsElement() {
		spelled = fmt.Sprintf("%q:", last.Field)
	}
	return e.Op == record.Added && !w.creates() && (last.IsElement() || e.Evidence == record.Inferred) && bytes.Contains(w.RequestObject, []byte(spelled))
}

// attributeMaker is for a write that made the field, as the recorder says. The last of those counts.
func (f *watched) attributeMaker(w write) {
	var origin audit.Origin
	doubt := Indistinct
	switch changers, isFound := f.replay(w.versions, w.mutations); {
	case !w.hasPatches:
		doubt, origin.Candidates = NoPatches, webhooksOf(w.mutations)
	case len(changers) > 0:
		origin.Webhooks = changers
	case isFound && f.Evidence == record.Observed && !f.endsWithValue(w.versions):
		doubt = NotLogged // It made an earlier value.
	default:
		origin = f.match(w.mutations, f.Evidence == record.Observed)
	}
	switch {
	case f.Evidence == record.Inferred:
		// The recorder found the field before the first webhook, unless it had lost its snapshot.
		origin.BuiltIn = w.testimony.isComplete && len(origin.Webhooks) == 0
		origin.Candidates = nil
	case len(origin.Candidates) == 1:
		origin = audit.Origin{Webhooks: origin.Candidates}
	}
	// An earlier write may tell apart what this one cannot.
	isCandidate := func(earlier audit.Webhook) bool { return slices.Contains(origin.Candidates, earlier) }
	if len(f.origin.Webhooks) > 0 && !slices.ContainsFunc(f.origin.Webhooks, func(w audit.Webhook) bool { return !isCandidate(w) }) {
		return
	}
	*f.origin, f.doubt = origin, doubt
}

// attributeUnwitnessed is for a write of which the recorder says nothing, as before it was installed.
// Only patches can then show that it made the field.
func (f *watched) attributeUnwitnessed(w write) {
	if !w.hasPatches {
		if len(f.origin.Webhooks)+len(f.origin.Candidates) == 0 {
			f.doubt = NoPatches
		}
		return
	}
	var origin audit.Origin
	if changers, isFound := f.replay(w.versions, w.mutations); isFound {
		origin.Webhooks = changers
	} else {
		origin = f.match(w.mutations, false)
	}
	if len(origin.Webhooks) > 0 || len(origin.Candidates) > 0 && len(f.origin.Webhooks) == 0 {
		*f.origin, f.doubt = origin, Indistinct
	}
}

func webhooksOf(mutations []mutation) []audit.Webhook {
	var webhooks []audit.Webhook
	for _, m := range mutations {
		webhooks = appendNew(webhooks, []audit.Webhook{m.webhook})
	}
	return webhooks
}

func appendNew(list, webhooks []audit.Webhook) []audit.Webhook {
	for _, webhook := range webhooks {
		if !slices.Contains(list, webhook) {
			list = append(list, webhook)
		}
	}
	return list
}
