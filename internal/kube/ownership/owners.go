package ownership

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
)

// Owners is what one client, and what all others, own at one place in an object.
type Owners struct {
	Ours, Others Claim
	Schema       schema.Schema
}

// Split returns the owners at an object's root.
func Split(s schema.Schema, managers []Manager, isOurs func(Manager) bool) Owners {
	ours := slices.DeleteFunc(slices.Clone(managers), func(m Manager) bool { return !isOurs(m) })
	return Owners{ClaimOf(ours...), ClaimOf(slices.DeleteFunc(slices.Clone(managers), isOurs)...), s}
}

// IsUnowned reports whether no client has sent the value, so that admission or a default must have made it.
func (o Owners) IsUnowned() bool { return !o.Ours.Any() && !o.Others.Any() }

// Field descends to a field that has this value.
func (o Owners) Field(name string, value any) Owners {
	return Owners{o.Ours.Field(name), o.Others.Field(name), o.Schema.Member(name)}.openedUnlessAtomic(value)
}

// Elements descends to each element of the list at this place.
func (o Owners) Elements(list []any) []Owners {
	ours, others, element := o.Ours.Elements(list), o.Others.Elements(list), o.Schema.Element()
	owners := make([]Owners, len(list))
	for i := range owners {
		owners[i] = Owners{ours[i], others[i], element}
	}
	return owners
}

// openedUnlessAtomic is needed because managedFields spells a container that was sent empty like one that is owned as a whole.
func (o Owners) openedUnlessAtomic(value any) Owners {
	if !o.Schema.IsAtomic(value) {
		o.Ours, o.Others = o.Ours.Opened(), o.Others.Opened()
	}
	return o
}

// Index finds the owners of many places in one object, and reads the owners of each list only once.
type Index struct {
	root   Owners
	object map[string]any
	lists  map[*any][]Owners
}

// In returns the index of an object. It need not be the version whose managedFields these owners are from.
func (o Owners) In(object map[string]any) Index { return Index{o, object, map[*any][]Owners{}} }

// ByManager returns a function that lists the managers who own anything at, below or around a location in the object.
func ByManager(s schema.Schema, managers []Manager, object map[string]any) func(record.Location) []Manager {
	indexes := make([]Index, len(managers))
	for i, m := range managers {
		indexes[i] = Owners{Ours: ClaimOf(m), Schema: s}.In(object)
	}
	return func(location record.Location) (owners []Manager) {
		for i, index := range indexes {
			if index.At(location).Ours.Any() {
				owners = append(owners, managers[i])
			}
		}
		return owners
	}
}

// Names returns the name of each manager once.
func Names(managers []Manager) []string {
	var names []string
	for _, m := range managers {
		if !slices.Contains(names, m.Name) {
			names = append(names, m.Name)
		}
	}
	return names
}

// At returns the owners of a location in the object.
func (x Index) At(location record.Location) Owners {
	var value any = x.object
	o := x.root
	for _, position := range location {
		if position.Index == record.NoIndex {
			fields, _ := value.(map[string]any)
			value = fields[position.Field]
			o = o.Field(position.Field, value)
			continue
		}
		list, _ := value.([]any)
		if x.lists[&list[0]] == nil {
			x.lists[&list[0]] = o.Elements(list)
		}
		o, value = x.lists[&list[0]][position.Index], list[position.Index]
	}
	return o
}
