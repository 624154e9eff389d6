package audit

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// Masked stands in for a Secret's value.
const Masked = "(masked)"

// Annotations count as secret because tools such as kubectl keep a copy of the whole Secret there.
var secretMaps = []record.Path{record.FieldPath("data"), record.FieldPath("stringData"), record.FieldPath("metadata", "annotations")}

// IsSecret reports whether the value at a path must not be shown.
func IsSecret(subject record.Subject, path record.Path) bool {
	for _, secret := range secretMaps {
		if subject.IsSecret() && jsondiff.Overlap(secret, path) {
			return true
		}
	}
	return false
}

// Presentable returns a copy of an object without its record and managedFields, and with a Secret's values masked.
func Presentable(object map[string]any) map[string]any {
	shown := runtime.DeepCopyJSON(object)
	unstructured.RemoveNestedField(shown, "metadata", "managedFields")
	unstructured.RemoveNestedField(shown, "metadata", "annotations", record.Annotation)
	if annotations, _ := jsondiff.At(shown, record.FieldPath("metadata", "annotations")).(map[string]any); len(annotations) == 0 {
		unstructured.RemoveNestedField(shown, "metadata", "annotations")
	}
	if record.SubjectOf(object).IsSecret() {
		for _, path := range secretMaps {
			values, _ := jsondiff.At(shown, path).(map[string]any)
			for key := range values {
				values[key] = Masked
			}
		}
	}
	return shown
}
