package installation

import (
	"context"
	"slices"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/trail"
)

// LabelsOf returns the labels at each stop of a trail. One webhook's label can bring in the next.
func LabelsOf(stops []trail.Stop) []labels.Set {
	sets := make([]labels.Set, len(stops))
	for i, stop := range stops {
		sets[i] = (&unstructured.Unstructured{Object: stop.Object}).GetLabels()
	}
	return sets
}

// Candidates lists the wanted webhooks whose rules and selectors match a write. Match conditions are not evaluated.
func (in Installation) Candidates(ctx context.Context, client *cluster.Client, ref cluster.Ref, operation registrationv1.OperationType,
	objectLabels []labels.Set, wanted func(registrationv1.MutatingWebhook) bool,
) []audit.Webhook {
	namespaceLabels := objectLabels
	if ref.Kind.String() != "namespaces" {
		namespaceLabels = labelsOfNamespace(ctx, client, ref.Namespace)
	}
	var candidates []audit.Webhook
	for _, configuration := range in.Others {
		for _, w := range configuration.Webhooks {
			if wanted(w) && Covers(w, ref.Kind, operation) && maySelect(w.ObjectSelector, objectLabels) && maySelect(w.NamespaceSelector, namespaceLabels) {
				candidates = append(candidates, audit.Webhook{Configuration: configuration.Name, Name: w.Name})
			}
		}
	}
	return candidates
}

// labelsOfNamespace returns one set, or none if there is no such namespace or it may not be read.
func labelsOfNamespace(ctx context.Context, client *cluster.Client, name string) []labels.Set {
	if namespaces, err := client.KindNamed("namespaces"); err == nil && name != "" {
		if namespace, err := client.Metadata(ctx, cluster.Ref{Kind: namespaces, Name: name}); err == nil {
			return []labels.Set{namespace.Metadata.Labels}
		}
	}
	return nil
}

// maySelect reports whether the selector matches any of the sets, or none is known.
func maySelect(from *metav1.LabelSelector, sets []labels.Set) bool {
	selector, err := metav1.LabelSelectorAsSelector(from)
	return from == nil || err != nil || len(sets) == 0 || slices.ContainsFunc(sets, func(set labels.Set) bool { return selector.Matches(set) })
}

// Covers reports whether a webhook's rules select an operation on a kind.
func Covers(w registrationv1.MutatingWebhook, kind cluster.Kind, operation registrationv1.OperationType) bool {
	scope := registrationv1.ClusterScope
	if kind.Namespaced {
		scope = registrationv1.NamespacedScope
	}
	anyVersion := w.MatchPolicy == nil || *w.MatchPolicy == registrationv1.Equivalent
	return slices.ContainsFunc(w.Rules, func(rule registrationv1.RuleWithOperations) bool {
		resource := kind.Resource.Resource
		return lists(rule.Operations, operation) && lists(rule.APIGroups, kind.Resource.Group) &&
			(anyVersion || lists(rule.APIVersions, kind.Resource.Version)) &&
			(lists(rule.Resources, resource) || slices.Contains(rule.Resources, resource+"/*") || slices.Contains(rule.Resources, "*/*")) &&
			(rule.Scope == nil || lists([]registrationv1.ScopeType{*rule.Scope}, scope))
	})
}

func lists[T ~string](list []T, wanted T) bool {
	return slices.Contains(list, wanted) || slices.Contains(list, "*")
}
