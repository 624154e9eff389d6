package update

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

func (r Resource) isOwn(m ownership.Manager) bool {
	return m.Name == r.Manager && m.Applied == (r.Style != Typed) && m.Subresource == ""
}

// owners is what the resource's own manager, and what all others, own at one place.
type owners struct{ ours, others ownership.Claim }

func (r Resource) ownersOf(object map[string]any) owners {
	return r.ownersAmong(ownership.Managers(object))
}

// sendersOf leaves out [ownership.BeforeFirstApply], which owns values whoever made them.
func (r Resource) sendersOf(object map[string]any) owners {
	return r.ownersAmong(slices.DeleteFunc(ownership.Managers(object), isBeforeFirstApply))
}

func (r Resource) ownersAmong(all []ownership.Manager) owners {
	return owners{
		ours:   ownership.ClaimOf(slices.DeleteFunc(slices.Clone(all), func(m ownership.Manager) bool { return !r.isOwn(m) })...),
		others: ownership.ClaimOf(slices.DeleteFunc(all, r.isOwn)...),
	}
}

func (o owners) field(name string, value any) owners {
	o = owners{o.ours.Member(name, value), o.others.Member(name, value)}
	// A manager that has lost every key of a map still owns the map, which reads like owning it whole.
	if o.ours.Whole() && len(o.others.FieldNames()) > 0 {
		o.ours = o.ours.Opened()
	} else if o.others.Whole() && len(o.ours.FieldNames()) > 0 {
		o.others = o.others.Opened()
	}
	return o
}

func (o owners) elements(list []any) []owners {
	ours, others := o.ours.Elements(list), o.others.Elements(list)
	both := make([]owners, len(list))
	for i := range both {
		both[i] = owners{ours[i], others[i]}
	}
	return both
}

// along returns the owners after each step from the root of object to a location in it.
func (o owners) along(object any, location record.Location) []owners {
	steps := make([]owners, len(location))
	for i, position := range location {
		if position.Index == record.NoIndex {
			fields, _ := object.(map[string]any)
			object = fields[position.Field]
			o = o.field(position.Field, object)
		} else {
			list, _ := object.([]any)
			object = list[position.Index]
			o = o.elements([]any{object})[0]
		}
		steps[i] = o
	}
	return steps
}

func (o owners) at(object any, location record.Location) owners {
	return o.along(object, location)[len(location)-1]
}

// nobody reports whether no client has sent the value, so that admission or a default must have made it.
func (o owners) nobody() bool { return !o.ours.Any() && !o.others.Any() }

// withDefaultProtocol completes a port's key in managedFields, as the API server does.
func withDefaultProtocol(element any) any {
	if fields := asObject(element); fields["protocol"] == nil {
		return jsondiff.With(fields, record.FieldPath("protocol"), "TCP")
	}
	return element
}
