package manifest

import (
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

var jobLabels = []string{"controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name"}

// ServerEntries describes what the control plane itself keeps on a live object,
// where no webhook sees it or no owner gives it away.
func ServerEntries(live map[string]any) []record.Entry {
	var paths []record.Path
	switch subject := record.SubjectOf(live); subject.Group() + "/" + subject.Kind {
	case "apps/DaemonSet":
		paths = append(paths, record.FieldPath("metadata", "annotations", "deprecated.daemonset.template.generation"))
	case "apps/Deployment":
		paths = append(paths, record.FieldPath("metadata", "annotations", "deployment.kubernetes.io/revision"))
	case "/Namespace":
		paths = append(paths, record.FieldPath("metadata", "labels", "kubernetes.io/metadata.name"))
	case "batch/Job":
		for _, label := range jobLabels {
			paths = append(paths, record.FieldPath("spec", "template", "metadata", "labels", label))
		}
	case "/Pod":
		paths = defaultTolerations(live)
	}
	locator := record.NewLocator(live)
	var entries []record.Entry
	for _, path := range paths {
		if _, value := locator.Locate(path); value != nil {
			entries = append(entries, record.Entry{
				Path: path, Op: record.Added, By: record.Webhook, Evidence: record.Inferred, Digest: record.Sum(value),
			})
		}
	}
	return entries
}

// defaultTolerations finds what the DefaultTolerationSeconds plugin appends to
// a list that Terraform owns as a whole.
func defaultTolerations(pod map[string]any) []record.Path {
	listPath := record.FieldPath("spec", "tolerations")
	_, value := record.NewLocator(pod).Locate(listPath)
	list, _ := value.([]any)
	var paths []record.Path
	for i, step := range record.Steps(list) {
		t, _ := list[i].(map[string]any)
		if (t["key"] == "node.kubernetes.io/not-ready" || t["key"] == "node.kubernetes.io/unreachable") &&
			t["operator"] == "Exists" && t["effect"] == "NoExecute" && t["tolerationSeconds"] != nil {
			paths = append(paths, append(slices.Clip(listPath), step))
		}
	}
	return paths
}
