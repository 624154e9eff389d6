package curate

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
)

var (
	podTemplate    = record.FieldPath("spec", "template")
	podContainers  = record.FieldPath("spec", "template", "spec", "containers")
	updateStrategy = record.FieldPath("spec", "updateStrategy", "type")
)

// rolloutOf returns the fields of a workload's pod template that admission changes
// in a dry run of the write. Webhooks run on every update, even one of an annotation.
func rolloutOf(ctx context.Context, client *cluster.Client, ref cluster.Ref, write cluster.RecordWrite) ([]record.Path, error) {
	if !mayRoll(ref.Kind) {
		return nil, nil
	}
	before, err := client.Objects(ref.Kind, ref.Namespace).Get(ctx, ref.Name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	if jsondiff.At(before.Object, podContainers) == nil || jsondiff.At(before.Object, updateStrategy) == "OnDelete" {
		return nil, nil
	}
	after, err := client.DryRunRecord(ctx, ref, write)
	if err != nil {
		return nil, err
	}
	var paths []record.Path
	for _, c := range jsondiff.Diff(schema.Of(after), before.Object, after).Changes {
		if jsondiff.Overlap(c.Path, podTemplate) {
			paths = append(paths, c.Path)
		}
	}
	return paths, nil
}

// mayRoll is false for the built-in kinds that never replace their pods when a template changes.
func mayRoll(kind cluster.Kind) bool {
	switch kind.Resource.Group {
	case "", "batch":
		return false
	case "apps":
		return kind.Name == "Deployment" || kind.Name == "StatefulSet" || kind.Name == "DaemonSet"
	}
	return true
}
