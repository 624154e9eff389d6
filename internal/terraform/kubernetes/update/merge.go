package update

import (
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

func asObject(value any) map[string]any {
	object, _ := value.(map[string]any)
	return object
}

// ownPart returns the part of an apply's body that is Terraform's to send. The provider adds to the configured
// value whatever it last read: defaults, injections and the labels of others. Of that, only what would be lost
// without it stays, with its present value.
//
//	configured   {labels: {team: web}}
//	body         {labels: {team: web, beat: one}}   with beat owned by a controller
//	result       {labels: {team: web}}
func ownPart(o ownership.Owners, body, configured, present any) any {
	if configured == nil && (present == nil || !o.Ours.Any() && (o.Others.Listed() || !o.Others.Whole())) {
		return nil
	}
	switch sent := body.(type) {
	case map[string]any:
		part := map[string]any{}
		for name, child := range sent {
			has := asObject(present)[name]
			if own := ownPart(o.Field(name, has), child, asObject(configured)[name], has); own != nil {
				part[name] = own
			}
		}
		if len(part) == 0 && configured == nil && !o.Ours.Whole() {
			return nil
		}
		return part
	case []any:
		// The body departs from the configured list where computed_fields leaves that to the cluster.
		if o.Schema.IsAtomic(sent) && (configured == nil || present != nil && !jsondiff.Covers(sent, configured)) {
			return present
		}
		if part := ownElements(o, sent, configured, present); len(part) > 0 || configured != nil {
			return part
		}
		return nil
	}
	switch {
	case configured != nil && (present == nil || jsondiff.Covers(body, configured)):
		return body
	case configured == nil && o.Others.Listed():
		return nil
	}
	return present
}

func ownElements(o ownership.Owners, sent []any, configured, present any) []any {
	written, _ := configured.([]any)
	has, _ := present.([]any)
	keys, isKeyed := o.Schema.Keys()
	inWritten, inPresent := jsondiff.Counterparts(o.Schema, written, sent), jsondiff.Align(o.Schema, has, sent)
	planned, owners := jsondiff.WithCarried(o.Schema, written, has), o.Elements(has)
	part := []any{}
	for i, element := range sent {
		var own any
		switch w, p := inWritten[i], inPresent[i]; {
		case isKeyed && p != record.NoIndex && w != record.NoIndex:
			own = ownPart(owners[p], element, written[w], has[p])
		case isKeyed && p != record.NoIndex:
			own = ownPart(owners[p], element, nil, has[p])
		case w != record.NoIndex:
			// The API server keeps nothing of such an element, so it is sent as its plan shows it.
			own = ownPart(ownership.Owners{Schema: o.Schema.Element()}, element, planned[w], nil)
		case !isKeyed:
			own = element
		}
		if own != nil {
			part = append(part, withKey(own, element, keys))
		}
	}
	return part
}

// withKey makes sure that what is left of an element still names it.
func withKey(part, element any, keys []string) any {
	fields := maps.Clone(asObject(part))
	if fields == nil {
		return part
	}
	for _, name := range keys {
		if value := asObject(element)[name]; value != nil {
			fields[name] = value
		}
	}
	return fields
}

// merged predicts what a server-side apply of a body makes of the present value, before admission.
func merged(o ownership.Owners, present, body any) any {
	if list, isList := body.([]any); isList && len(list) == 0 && !o.Schema.IsAtomic(list) {
		body = nil // An empty list with keys is owned by nobody.
	}
	switch {
	case body == nil && !o.Ours.Any():
		return present
	case body == nil:
		return o.Others.Extract(present) // A container goes with its last owner, and takes what nobody owns with it.
	case o.Schema.IsAtomic(body):
		return body
	}
	if sent, isList := body.([]any); isList {
		has, _ := present.([]any)
		return mergedList(o, has, sent)
	}
	result := maps.Clone(asObject(body))
	for name, has := range asObject(present) {
		if result[name] = merged(o.Field(name, has), has, result[name]); result[name] == nil {
			delete(result, name)
		}
	}
	return result
}

// mergedList has the sent elements in their order. Each other element that stays follows the one that it followed before.
func mergedList(o ownership.Owners, has, sent []any) []any {
	owners, origins := o.Elements(has), jsondiff.Align(o.Schema, has, sent)
	keys, _ := o.Schema.Keys()
	behind, anchor := map[int][]any{}, record.NoIndex
	unsent := jsondiff.Unpaired(origins, len(has))
	for i, element := range has {
		if _, isUnsent := slices.BinarySearch(unsent, i); !isUnsent {
			anchor = i
			continue
		}
		// An element goes with the last manager that has sent it, whoever has edited its fields.
		if owners[i].Ours.Any() && !owners[i].Others.OwnsItself() {
			continue
		}
		if left := merged(owners[i], element, nil); left != nil {
			behind[anchor] = append(behind[anchor], withKey(left, element, keys))
		}
	}
	result := append([]any{}, behind[record.NoIndex]...)
	for i, origin := range origins {
		if origin == record.NoIndex {
			result = append(result, sent[i])
		} else {
			result = append(append(result, merged(owners[origin], has[origin], sent[i])), behind[origin]...)
		}
	}
	return result
}
