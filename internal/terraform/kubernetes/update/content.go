package update

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/record"
)

var (
	recordPath          = record.FieldPath("metadata", "annotations", record.Annotation)
	resourceVersionPath = record.FieldPath("metadata", "resourceVersion")
	managedFieldsPath   = record.FieldPath("metadata", "managedFields")
	uidPath             = record.FieldPath("metadata", "uid")
)

// isDefault reports whether a change from what was sent is the API server's own, and no injection.
func (r Resource) isDefault(object map[string]any, c *jsondiff.Change) bool {
	root := apitypes.RootOf(object)
	computed := r.Computed != nil && r.Computed(c.Path.FieldNames())
	switch {
	case root.IsCustom() && c.Path[0].Field != "metadata":
		// A schema's defaults look like any other new field, and need no hiding.
		return c.Op == record.Added && !c.Path.Last().IsElement() && computed
	case c.Op == record.Added:
		return root.Defaults(c.Path, c.Shared) || isTemplatesLabel(object, c)
	case c.Op == record.Removed && jsondiff.Equal(c.Before, map[string]any{}):
		return root.Defaults(c.Path, len(c.Path)-1)
	}
	// The provider sends back what it has read into a computed attribute.
	field := c.Path
	for field.Last().IsElement() {
		field = field[:len(field)-1]
	}
	return computed && jsondiff.At(r.Configured, field) == nil && root.Defaults(field, min(c.Shared, len(field)-1))
}

// isTemplatesLabel reports whether an addition is a label that the API server
// has copied from the pod template, as it does for two kinds if they are sent without labels.
func isTemplatesLabel(object map[string]any, c *jsondiff.Change) bool {
	labels, subject := record.FieldPath("metadata", "labels"), record.SubjectOf(object)
	copiesLabels := slices.Contains([]string{"batch/Job", "/ReplicationController"}, subject.Group()+"/"+subject.Kind)
	if !copiesLabels || !jsondiff.HasPrefix(c.Path, labels) || c.Shared >= len(labels) {
		return false
	}
	return jsondiff.Equal(jsondiff.At(object, slices.Concat(record.FieldPath("spec", "template"), c.Path)), c.After)
}

// injectionsIn returns the changes that are no defaults.
func (r Resource) injectionsIn(object map[string]any, d jsondiff.Delta) []*jsondiff.Change {
	return slices.DeleteFunc(slices.Clone(d.Changes), func(c *jsondiff.Change) bool { return r.isDefault(object, c) })
}
