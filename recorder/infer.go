package recorder

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
)

// inference finds what admission added where no snapshot shows it: before the
// first webhook, or anywhere if the snapshot was lost. Every client owns what it
// sent, so a new value without an owner came from admission.
type inference struct {
	// applied is true under server-side apply, where the API server's defaults have
	// no owner either, so that scalars prove nothing.
	applied bool
	builtIn bool
	// autoscaler is true for the one built-in kind whose defaults include lists of objects.
	autoscaler bool
}

func newInference(subject record.Subject, applied bool) inference {
	return inference{applied: applied, builtIn: slices.Contains([]string{"", "apps", "batch"}, subject.Group()), autoscaler: subject.Group() == "autoscaling"}
}

// openMaps are the maps in which an unowned scalar counts as injected even under
// server-side apply, because no configuration relies on a default in them.
var openMaps = []string{"labels", "annotations", "limits", "requests", "nodeSelector"}

// withoutUnowned returns the submitted object as its client sent it: each value
// without an owner is as it was in the old object. If only app has an owner:
//
//	old         {labels: {app: web, team: a}}
//	submitted   {labels: {app: api, team: a, zone: b}}
//	result      {labels: {app: api, team: a}}
func (in inference) withoutUnowned(s schema.Schema, old, submitted map[string]any, owned ownership.Claim) map[string]any {
	return in.object(s, "", old, submitted, owned, 0)
}

func (in inference) value(s schema.Schema, field string, old, submitted any, owned ownership.Claim, depth int) any {
	if owned.Whole() || depth >= maxDepth {
		return submitted
	}
	switch v := submitted.(type) {
	case map[string]any:
		was, _ := old.(map[string]any)
		if sent := in.object(s, field, was, v, owned, depth); len(sent) > 0 || len(v) == 0 || owned.Any() || old != nil {
			return sent
		}
		return nil
	case []any:
		was, _ := old.([]any)
		return in.list(s, field, was, v, owned, depth)
	}
	return submitted
}

func (in inference) object(s schema.Schema, field string, old, submitted map[string]any, owned ownership.Claim, depth int) map[string]any {
	scalarsCount := !in.applied || slices.Contains(openMaps, field)
	sent := make(map[string]any, len(submitted))
	for name, value := range submitted {
		child := in.field(owned, name, value)
		if _, isScalar := record.ScalarText(value); !isScalar {
			value = in.value(s.Member(name), name, old[name], value, child, depth+1)
		} else if scalarsCount && !child.Any() {
			value = old[name]
		}
		if value != nil {
			sent[name] = value
		}
	}
	return sent
}

// field descends to a field. Only in the built-in kinds does its name tell that an object is not atomic.
func (in inference) field(owned ownership.Claim, name string, value any) ownership.Claim {
	if in.builtIn {
		return owned.Member(name, value)
	}
	return owned.Field(name)
}

func (in inference) list(s schema.Schema, field string, old, submitted []any, owned ownership.Claim, depth int) []any {
	elements, element := owned.Elements(submitted), s.Element()
	sent := make([]any, 0, len(submitted))
	for i, origin := range jsondiff.Align(s, old, submitted) {
		var was any
		if origin != record.NoIndex {
			was = old[origin]
		}
		_, isObject := submitted[i].(map[string]any)
		switch {
		case elements[i].Any():
			sent = append(sent, in.value(element, "", was, submitted[i], elements[i], depth+1))
		case in.applied && (!isObject && field != "finalizers" || in.autoscaler && (field == "metrics" || field == "policies")):
			sent = append(sent, submitted[i])
		case was != nil:
			sent = append(sent, was)
		}
	}
	return sent
}
