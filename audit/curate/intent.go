package curate

import (
	"maps"

	"github.com/hooktrail/hooktrail/record"
)

// contentOf returns the part of an object that records cover. It shares values with the object.
func contentOf(object map[string]any) map[string]any {
	content := maps.Clone(object)
	delete(content, "apiVersion")
	delete(content, "kind")
	delete(content, "status")
	whole, _ := object["metadata"].(map[string]any)
	annotations, _ := whole["annotations"].(map[string]any)
	annotations = maps.Clone(annotations)
	delete(annotations, record.Annotation)
	delete(annotations, "deployment.kubernetes.io/revision")
	content["metadata"] = map[string]any{
		"labels": whole["labels"], "annotations": annotations, "finalizers": whole["finalizers"], "ownerReferences": whole["ownerReferences"],
	}
	return content
}
