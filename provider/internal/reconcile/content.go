package reconcile

import (
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/internal/delta"
	"github.com/hooktrail/hooktrail/provider/internal/apitypes"
	"github.com/hooktrail/hooktrail/record"
)

var (
	recordPath          = record.FieldPath("metadata", "annotations", record.Annotation)
	resourceVersionPath = record.FieldPath("metadata", "resourceVersion")
	managedFieldsPath   = record.FieldPath("metadata", "managedFields")
	uidPath             = record.FieldPath("metadata", "uid")

	// writableMetadata is the part of metadata that admission and clients change.
	writableMetadata = []string{"labels", "annotations", "finalizers", "ownerReferences"}
)

// with returns a copy of an object in which a path of fields leads to value. A nil
// value removes the field, and the objects that this leaves empty.
func with(object map[string]any, path record.Path, value any) map[string]any {
	if value == nil && delta.At(object, path) == nil {
		return object
	}
	name, result := path[0].Field, make(map[string]any, len(object)+1)
	maps.Copy(result, object)
	if len(path) > 1 {
		child, _ := object[name].(map[string]any)
		if child = with(child, path[1:], value); len(child) > 0 {
			value = child
		}
	}
	if result[name] = value; value == nil {
		delete(result, name)
	}
	return result
}

// content returns the part of an object in which injections are looked for, spelled as it would be stored.
func content(object map[string]any) map[string]any {
	for _, path := range append(bookkeeping(record.SubjectOf(object)), recordPath) {
		object = with(object, path, nil)
	}
	whole, _ := object["metadata"].(map[string]any)
	metadata := map[string]any{}
	for _, name := range writableMetadata {
		metadata[name] = whole[name]
	}
	object = maps.Clone(object)
	object["metadata"] = metadata
	delete(object, "status")
	return apitypes.AsStored(object)
}

// between compares the contents of an object that was sent and of what came of it.
func between(sent, result map[string]any) delta.Delta {
	return delta.Between(content(sent), content(result))
}

// inPlaceOf returns object with the identity, status and bookkeeping of live, fit to replace it.
func inPlaceOf(live, object map[string]any) map[string]any {
	metadata, _ := live["metadata"].(map[string]any)
	for _, name := range writableMetadata {
		metadata = with(metadata, record.FieldPath(name), delta.At(object, record.FieldPath("metadata", name)))
	}
	object = with(object, record.FieldPath("metadata"), metadata)
	object["apiVersion"], object["kind"] = live["apiVersion"], live["kind"]
	for _, path := range append(bookkeeping(record.SubjectOf(live)), recordPath, record.FieldPath("status")) {
		object = with(object, path, delta.At(live, path))
	}
	return object
}

// copyOf returns what a client would send to create the object anew. It leaves
// out what the API server has allocated, which a second object could not have.
func copyOf(object map[string]any) map[string]any {
	subject, result := record.SubjectOf(object), content(object)
	result = with(result, record.FieldPath("metadata", "name"), subject.Name)
	if subject.Namespace != "" {
		result = with(result, record.FieldPath("metadata", "namespace"), subject.Namespace)
	}
	spec := func(name string) record.Path { return record.FieldPath("spec", name) }
	switch subject.Group() + "/" + subject.Kind {
	case "batch/Job":
		if delta.At(result, spec("manualSelector")) != true {
			result = with(result, spec("selector"), nil)
		}
	case "/Service":
		if delta.At(result, spec("clusterIP")) != "None" {
			result = with(with(result, spec("clusterIP"), nil), spec("clusterIPs"), nil)
		}
		result = with(result, spec("healthCheckNodePort"), nil)
		ports, _ := delta.At(result, spec("ports")).([]any)
		for _, port := range ports {
			fields, _ := port.(map[string]any)
			delete(fields, "nodePort") // The content is a deep copy.
		}
	}
	return result
}

// isDefault reports whether a change from what was sent is the API server's own, and no injection.
func (r Resource) isDefault(object map[string]any, c *delta.Change) bool {
	root := apitypes.RootOf(object)
	computed := r.Computed != nil && r.Computed(c.Path.FieldNames())
	switch {
	case root.IsCustom() && c.Path[0].Field != "metadata":
		// A schema's defaults look like any other new field, and need no hiding.
		return c.Op == record.Added && !c.Path.Last().IsElement() && computed
	case c.Op == record.Added:
		return root.Defaults(c.Path, c.Shared)
	case c.Op == record.Removed && delta.Equal(c.Before, map[string]any{}):
		return root.Defaults(c.Path, len(c.Path)-1)
	}
	// The provider sends back what it has read into a computed attribute.
	field := c.Path
	for field.Last().IsElement() {
		field = field[:len(field)-1]
	}
	return computed && delta.At(r.Configured, field) == nil && root.Defaults(field, min(c.Shared, len(field)-1))
}

// injectionsIn returns the changes that are no defaults.
func (r Resource) injectionsIn(object map[string]any, d delta.Delta) []*delta.Change {
	return slices.DeleteFunc(slices.Clone(d.Changes), func(c *delta.Change) bool { return r.isDefault(object, c) })
}
