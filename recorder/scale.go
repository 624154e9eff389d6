package recorder

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// recordScaling records replicas that a controller set through /scale.
func (r *Recorder) recordScaling(root *node, who writer, subject record.Subject, object map[string]any) *node {
	for _, m := range who.all {
		if m.Subresource != "scale" || !ownership.ClaimOf(m).Field("spec").Field("replicas").Any() {
			continue
		}
		path := record.FieldPath("spec", "replicas")
		location, replicas := record.NewLocator(object).Locate(path)
		allowed := slices.ContainsFunc(r.rules, func(candidate rule) bool {
			return slices.Contains(candidate.ScaleManagers, m.Name) && candidate.coversKind(subject) && candidate.coversPath(path)
		})
		if !allowed || replicas == nil {
			continue
		}
		if root == nil {
			root = &node{}
		}
		if at := root.at(location); at.entry == nil && at.drift == nil {
			at.entry = &draft{isNew: true, Entry: record.Entry{Op: record.Changed, By: record.Controller, Evidence: record.Inferred, User: m.Name}}
		}
	}
	return root
}
