package curate

import (
	"maps"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// contentOf returns the part of an object that records cover. It shares values with the object.
func contentOf(object map[string]any) map[string]any {
	content := maps.Clone(object)
	delete(content, "apiVersion")
	delete(content, "kind")
	delete(content, "status")
	metadata := map[string]any{}
	for _, name := range jsondiff.WritableMetadata {
		metadata[name] = jsondiff.At(object, record.FieldPath("metadata", name))
	}
	content["metadata"] = metadata
	for _, path := range append(dryrun.Bookkeeping(record.SubjectOf(object)), record.FieldPath("metadata", "annotations", record.Annotation)) {
		content = jsondiff.With(content, path, nil)
	}
	return content
}
