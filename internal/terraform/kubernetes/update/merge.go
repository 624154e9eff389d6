package update

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// ownPart returns the part of an apply's body that is Terraform's to send. The
// provider adds to the manifest whatever it last read: defaults, others' labels, and
// in a list whose elements have moved, the fields of a neighbour. Of that, only what
// would be lost without it stays, with its present value.
//
//	manifest {labels: {team: web}}
//	body     {labels: {team: web, beat: one}}  with beat owned by a controller
//	result   {labels: {team: web}}
func (o owners) ownPart(body, manifest, visible any) any {
	if manifest == nil && (visible == nil || !o.ours.Any() && !o.others.Whole() || o.others.Listed() && !o.ours.Any()) {
		return nil
	}
	switch sent := body.(type) {
	case map[string]any:
		part := map[string]any{}
		for name, child := range sent {
			has := asObject(visible)[name]
			if own := o.field(name, has).ownPart(child, asObject(manifest)[name], has); own != nil {
				part[name] = own
			}
		}
		if len(part) == 0 && manifest == nil && !o.ours.Whole() {
			return nil
		}
		return part
	case []any:
		written, _ := manifest.([]any)
		has, _ := visible.([]any)
		inManifest, inVisible, owned := record.Align(written, sent), record.Align(has, sent), o.elements(has)
		part, counterparts := []any{}, jsondiff.Counterparts(has, sent)
		for i, element := range sent {
			var configured, present any
			var at owners
			if len(written) == len(sent) && jsondiff.Covers(element, written[i]) {
				configured = written[i]
			} else if inManifest[i] != record.NoIndex {
				configured = written[inManifest[i]]
			}
			if inVisible[i] != record.NoIndex {
				present, at = has[inVisible[i]], owned[inVisible[i]]
			}
			// An element that is edited into another is a new one to the API server. Its plan shows it with the old one's defaults.
			if counterparts[i] == i && (present == nil || hasAnotherPort(element, present)) {
				configured = jsondiff.ScalarsBeside(configured, has[i])
			}
			if own := at.ownPart(element, configured, present); own != nil {
				part = append(part, withKeyOf(element, own))
			}
		}
		if len(part) == 0 && manifest == nil {
			return nil
		}
		return part
	}
	switch {
	case manifest != nil && (visible == nil || jsondiff.Alike(body, manifest)):
		return body
	case manifest == nil && o.others.Listed():
		return nil
	}
	return visible
}

// hasAnotherPort reports whether two elements differ in their port numbers, by which the API server tells ports apart, whatever their names.
func hasAnotherPort(a, b any) bool {
	return slices.ContainsFunc([]string{"port", "containerPort"}, func(key string) bool { return !jsondiff.Alike(asObject(a)[key], asObject(b)[key]) })
}

// withKeyOf makes sure that what is left of an element still names it.
func withKeyOf(element, part any) any {
	fields := asObject(part)
	step := record.Steps([]any{element})[0]
	if key := asObject(element)[step.Key]; fields != nil && key != nil {
		return jsondiff.With(fields, record.FieldPath(step.Key), key)
	}
	return part
}

// merged foresees what a server-side apply makes of the visible object, before
// admission. It goes by ownership, since it has no schema.
func (o owners) merged(visible, body any) any {
	switch {
	case body == nil && !o.ours.Any():
		return visible
	case body == nil:
		return o.others.Extract(visible)
	case o.ours.Whole() || o.others.Whole():
		return body
	}
	switch sent := body.(type) {
	case map[string]any:
		has, result := asObject(visible), map[string]any{}
		for _, fields := range []map[string]any{sent, has} {
			for name := range fields {
				if _, done := result[name]; !done {
					result[name] = o.field(name, has[name]).merged(has[name], sent[name])
				}
			}
		}
		return result
	case []any:
		has, _ := visible.([]any)
		if o.nobody() {
			return body
		}
		owned, origins := o.elements(has), record.Align(has, sent)
		result := slices.Clone(sent)
		for i, origin := range origins {
			if origin != record.NoIndex {
				result[i] = owned[origin].merged(has[origin], sent[i])
			}
		}
		for _, i := range record.Unpaired(origins, len(has)) {
			// An element goes with the last manager that has sent it, whoever has edited its fields.
			if owned[i].ours.Any() && !owned[i].others.OwnsItself() {
				continue
			}
			if left := owned[i].merged(has[i], nil); left != nil {
				behind := slices.Index(origins, i-1) + 1
				if i == 0 {
					behind = 0
				}
				result, origins = slices.Insert(result, behind, withKeyOf(has[i], left)), slices.Insert(origins, behind, i)
			}
		}
		return result
	}
	return body
}

// Merged returns what applying a body would make of the live object before admission.
func (r Resource) Merged(live, body map[string]any) map[string]any {
	return dryrun.InPlaceOf(live, asObject(r.ownersOf(live).merged(live, body)))
}
