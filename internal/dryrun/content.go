// Package dryrun asks admission what it would make of an object, and reads the answers.
package dryrun

import (
	"maps"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/record"
)

var (
	// RecordPath leads to the record's annotation.
	RecordPath = record.FieldPath("metadata", "annotations", record.Annotation)
	// jobLabels are put on a Job's pod template by the API server.
	jobLabels = []string{"controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name"}
)

// Bookkeeping returns the labels and annotations that the control plane keeps on objects of a kind.
func Bookkeeping(subject record.Subject) []record.Path {
	var paths []record.Path
	switch subject.Group() + "/" + subject.Kind {
	case "apps/DaemonSet":
		paths = append(paths, record.FieldPath("metadata", "annotations", "deprecated.daemonset.template.generation"))
	case "apps/Deployment":
		paths = append(paths, record.FieldPath("metadata", "annotations", jsondiff.RevisionAnnotation))
	case "/Namespace":
		paths = append(paths, record.FieldPath("metadata", "labels", "kubernetes.io/metadata.name"))
	case "batch/Job":
		for _, label := range jobLabels {
			paths = append(paths, record.FieldPath("spec", "template", "metadata", "labels", label))
		}
	}
	return paths
}

// Content returns the part of an object in which injections are looked for, spelled as it would be stored.
func Content(object map[string]any) map[string]any {
	for _, path := range append(Bookkeeping(record.SubjectOf(object)), RecordPath) {
		object = jsondiff.With(object, path, nil)
	}
	whole, _ := object["metadata"].(map[string]any)
	metadata := map[string]any{}
	for _, name := range jsondiff.WritableMetadata {
		metadata[name] = whole[name]
	}
	object = maps.Clone(object)
	object["metadata"] = metadata
	delete(object, "status")
	return apitypes.AsStored(object)
}

// InPlaceOf returns object with the identity, status and bookkeeping of live, fit to replace it.
func InPlaceOf(live, object map[string]any) map[string]any {
	metadata, _ := live["metadata"].(map[string]any)
	for _, name := range jsondiff.WritableMetadata {
		metadata = jsondiff.With(metadata, record.FieldPath(name), jsondiff.At(object, record.FieldPath("metadata", name)))
	}
	object = jsondiff.With(object, record.FieldPath("metadata"), metadata)
	object["apiVersion"], object["kind"] = live["apiVersion"], live["kind"]
	for _, path := range append(Bookkeeping(record.SubjectOf(live)), RecordPath, record.FieldPath("status")) {
		object = jsondiff.With(object, path, jsondiff.At(live, path))
	}
	return object
}

// copyOf returns what a client would send to create the object anew under another name. It leaves
// out what the API server has allocated, which a second object could not have.
func copyOf(object map[string]any, subject record.Subject) map[string]any {
	result := Content(object)
	result = jsondiff.With(result, record.FieldPath("metadata", "name"), subject.Name)
	if subject.Namespace != "" {
		result = jsondiff.With(result, record.FieldPath("metadata", "namespace"), subject.Namespace)
	}
	spec := func(name string) record.Path { return record.FieldPath("spec", name) }
	switch subject.Group() + "/" + subject.Kind {
	case "batch/Job":
		if jsondiff.At(result, spec("manualSelector")) != true {
			result = jsondiff.With(result, spec("selector"), nil)
		}
	case "/Service":
		if jsondiff.At(result, spec("clusterIP")) != "None" {
			result = jsondiff.With(jsondiff.With(result, spec("clusterIP"), nil), spec("clusterIPs"), nil)
		}
		result = jsondiff.With(result, spec("healthCheckNodePort"), nil)
		ports, _ := jsondiff.At(result, spec("ports")).([]any)
		for _, port := range ports {
			fields, _ := port.(map[string]any)
			delete(fields, "nodePort") // The content is a deep copy.
		}
	}
	return result
}
