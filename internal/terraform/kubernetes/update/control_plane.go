package update

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/record"
)

// controlPlaneEntries describes what the resource would show and needs no record: what no webhook sees, or what changes no meaning.
func (r Resource) controlPlaneEntries(live map[string]any) []record.Entry {
	var paths []record.Path
	switch subject := record.SubjectOf(live); {
	case r.Style == Manifest && subject.Kind == "Pod" && subject.Group() == "":
		paths = defaultTolerations(live)
	case r.Style != Part && subject.Group() == controllers.AdmissionGroup:
		return r.ruleEntries(live)
	case r.Style == Manifest && apitypes.RootOf(live).IsCustom():
		return r.respellings(live)
	case r.Style == Manifest:
		paths = dryrun.Bookkeeping(subject)
	}
	var entries []record.Entry
	for _, path := range paths {
		if value := jsondiff.At(live, path); value != nil {
			entries = append(entries, record.Entry{
				Path: path, Op: record.Added, By: record.Controller, Evidence: record.Inferred, Digest: record.Sum(value),
			})
		}
	}
	return entries
}

// defaultTolerations finds what the DefaultTolerationSeconds plugin appends to
// a list that Terraform owns as a whole.
func defaultTolerations(pod map[string]any) []record.Path {
	listPath := record.FieldPath("spec", "tolerations")
	list, _ := jsondiff.At(pod, listPath).([]any)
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
