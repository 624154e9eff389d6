package reconcile

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/delta"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/ownership"
)

// The field managers under which the provider writes by default.
const (
	// ApplyManager is shared by every resource that uses server-side apply.
	ApplyManager = "Terraform"
	// TypedManager is what the API server makes of the provider's User-Agent.
	TypedManager = "HashiCorp"
)

var jobLabels = []string{"controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name"}

// bookkeeping returns the labels and annotations that the control plane keeps on objects of a kind.
func bookkeeping(subject record.Subject) []record.Path {
	var paths []record.Path
	switch subject.Group() + "/" + subject.Kind {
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
	}
	return paths
}

// controlPlaneEntries describes what is added where no webhook sees it, and what the resource would show.
func (r Resource) controlPlaneEntries(live map[string]any) []record.Entry {
	var paths []record.Path
	switch subject := record.SubjectOf(live); {
	case r.Style == Manifest && subject.Kind == "Pod" && subject.Group() == "":
		paths = defaultTolerations(live)
	case r.Style == Manifest:
		paths = bookkeeping(subject)
	case r.Style == Typed && subject.Group() == webhookGroup:
		paths = injectedBundles(live)
	}
	var entries []record.Entry
	for _, path := range paths {
		if value := delta.At(live, path); value != nil {
			entries = append(entries, record.Entry{
				Path: path, Op: record.Added, By: record.Controller, Evidence: record.Inferred, Digest: record.Sum(value),
			})
		}
	}
	return entries
}

// webhookGroup is the API group for which no webhook is called.
const webhookGroup = "admissionregistration.k8s.io"

// injectedBundles finds the CA bundles of a webhook configuration that kubectl,
// Helm and Terraform did not set. Only field managers tell who did.
func injectedBundles(live map[string]any) []record.Path {
	webhooks, _ := live["webhooks"].([]any)
	locator := record.NewLocator(live)
	var paths []record.Path
	for _, step := range record.Steps(webhooks) {
		path := slices.Concat(record.Path{{Field: "webhooks"}, step}, record.FieldPath("clientConfig", "caBundle"))
		location, _ := locator.Locate(path)
		if !slices.ContainsFunc(ownership.Owners(ownership.Managers(live), live, location), func(manager string) bool {
			return ownership.IsHandTool(manager) || manager == TypedManager || manager == ApplyManager
		}) {
			paths = append(paths, path)
		}
	}
	return paths
}

// defaultTolerations finds what the DefaultTolerationSeconds plugin appends to
// a list that Terraform owns as a whole.
func defaultTolerations(pod map[string]any) []record.Path {
	listPath := record.FieldPath("spec", "tolerations")
	list, _ := delta.At(pod, listPath).([]any)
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
