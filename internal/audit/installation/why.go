package installation

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// WhyNotRecording says what keeps the recorder from a namespace, or from all if that is empty. It returns "" if nothing does.
func (in Installation) WhyNotRecording(ctx context.Context, client *cluster.Client, namespace string) string {
	switch {
	case in.Record == nil:
		return "the recorder is not installed."
	case in.ObserveOnly():
		return "the recorder is set to observeOnly."
	case !maySelect(in.Record.Webhooks[0].NamespaceSelector, labelsOfNamespace(ctx, client, namespace)):
		return fmt.Sprintf("the recorder leaves the namespace %s out.", namespace)
	}
	return ""
}

// WhyNoRecord gives the first reason that applies to an object without a record, as the end of a sentence.
func WhyNoRecord(ctx context.Context, client *cluster.Client, ref cluster.Ref, object map[string]any) string {
	if ref.Kind.Resource.Group == controllers.AdmissionGroup {
		return "admission configurations never get one."
	}
	in, err := Find(ctx, client)
	terraform, _ := SplitManagers(object, in.Managers())
	switch {
	case len(terraform) == 0:
		return "none of Terraform's field managers has written the object."
	case err != nil:
		return "Terraform manages the object, but to say more takes the right to list mutating webhook configurations."
	}
	if why := in.WhyNotRecording(ctx, client, ref.Namespace); why != "" {
		return why
	}
	installed := in.Record.CreationTimestamp.UTC().Format(time.RFC3339)
	switch {
	case !maySelect(in.Record.Webhooks[0].ObjectSelector, []labels.Set{(&unstructured.Unstructured{Object: object}).GetLabels()}):
		return "the recorder's objectSelector leaves the object out."
	case !slices.ContainsFunc(terraform, func(m ownership.Manager) bool { return m.Time >= installed }):
		return "Terraform last changed the object before the recorder was installed; see `hooktrail adopt`."
	case !slices.ContainsFunc(terraform, func(m ownership.Manager) bool { return !isPlainApplyOfAnnotations(m) }):
		return "a manifest with annotations gets one only under `hooktrail run`, and only if something is injected."
	}
	return "the recorder was installed when Terraform last changed the object, so nothing was injected, unless the recorder was down or somebody ran `hooktrail forget`."
}

func isPlainApplyOfAnnotations(m ownership.Manager) bool {
	annotations := ownership.ClaimOf(m).Field("metadata").Field("annotations")
	return m.Applied && m.Name == ownership.ApplyManager && annotations.Listed() && !annotations.Field(record.Annotation).Listed()
}
