package doctor

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/installation"
	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// maxExamples bounds the objects on which other webhooks and policies are tried, since each costs several dry runs.
const maxExamples = 50

// examples are one of Terraform's objects for each kind and namespace, which is what webhooks and policies mostly go by.
type examples []cluster.Ref

func (e *examples) add(ref cluster.Ref) {
	isAlike := func(other cluster.Ref) bool {
		return other.Kind.Resource == ref.Kind.Resource && other.Namespace == ref.Namespace
	}
	if len(*e) < maxExamples && ref.Kind.Resource.Group != controllers.AdmissionGroup && !slices.ContainsFunc(*e, isAlike) {
		*e = append(*e, ref)
	}
}

// trial is a write like Terraform's, to be made as a dry run.
type trial struct {
	ref    cluster.Ref
	object map[string]any
	exists bool
}

func (t trial) String() string {
	action, where := "a creation of a ", ""
	if t.exists {
		action = "an update of a "
	}
	if t.ref.Namespace != "" {
		where = " in namespace " + t.ref.Namespace
	}
	return action + t.ref.Kind.Name + where
}

// trials returns an update of each example and a creation of its copy, and creations of the kinds that are most often injected.
func (d *doctor) trials(ctx context.Context, of examples) []trial {
	var trials []trial
	for _, ref := range of {
		live, err := d.client.Objects(ref.Kind, ref.Namespace).Get(ctx, ref.Name, metav1.GetOptions{})
		if err != nil {
			continue
		}
		terraform, _ := installation.SplitManagers(live.Object, d.Managers())
		sent, _ := ownership.ClaimOf(terraform...).Extract(live.Object).(map[string]any)
		unstructured.RemoveNestedField(sent, "metadata", "annotations", record.Annotation)
		copied := ref
		copied.Name = dryrun.CopyName(ref.Name)
		if sent != nil {
			trials = append(trials, trial{copied, sent, false}, trial{ref, sent, true})
		}
	}
	labels := map[string]any{"app": doctorName}
	pod := map[string]any{
		"metadata": map[string]any{"labels": labels},
		"spec":     map[string]any{"containers": []any{map[string]any{"name": "app", "image": "pause:3.10"}}},
	}
	deployment := map[string]any{"spec": map[string]any{"selector": map[string]any{"matchLabels": labels}, "template": pod}}
	for _, stock := range []struct {
		apiVersion, kind string
		object           map[string]any
	}{{"v1", "ConfigMap", map[string]any{}}, {"v1", "Pod", pod}, {"apps/v1", "Deployment", deployment}} {
		if kind, err := d.client.KindOf(stock.apiVersion, stock.kind); err == nil {
			trials = append(trials, trial{d.client.Ref(kind, "", dryrun.CopyName(doctorName)), stock.object, false})
		}
	}
	return trials
}
