package preview

import (
	"context"
	"slices"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/hooktrail/hooktrail/audit"
	"github.com/hooktrail/hooktrail/audit/cluster"
	"github.com/hooktrail/hooktrail/record/trail"
)

// candidates lists the webhooks whose rules and selectors match a write. Match conditions are not evaluated.
func (p previewer) candidates(ctx context.Context, ref cluster.Ref, stored cluster.Listed, stops []trail.Stop) []audit.Webhook {
	operation := registrationv1.Create
	var objectLabels, namespaceLabels []labels.Set
	if stored.Metadata != nil {
		operation, objectLabels = registrationv1.Update, append(objectLabels, stored.Metadata.Labels)
	}
	// One webhook's label can bring in the next.
	for _, stop := range stops {
		objectLabels = append(objectLabels, (&unstructured.Unstructured{Object: stop.Object}).GetLabels())
	}
	if ref.Kind.String() == "namespaces" {
		namespaceLabels = objectLabels
	} else if namespaces, err := p.client.KindNamed("namespaces"); err == nil && ref.Namespace != "" {
		if namespace, err := p.client.Metadata(ctx, cluster.Ref{Kind: namespaces, Name: ref.Namespace}); err == nil {
			namespaceLabels = append(namespaceLabels, namespace.Metadata.Labels)
		}
	}

	var candidates []audit.Webhook
	for _, configuration := range p.installation.Others {
		for _, w := range configuration.Webhooks {
			if covers(w, ref.Kind, operation) && maySelect(w.ObjectSelector, objectLabels) && maySelect(w.NamespaceSelector, namespaceLabels) {
				candidates = append(candidates, audit.Webhook{Configuration: configuration.Name, Name: w.Name})
			}
		}
	}
	return candidates
}

// maySelect reports whether the selector matches any of the sets, or none is known.
func maySelect(from *metav1.LabelSelector, sets []labels.Set) bool {
	selector, err := metav1.LabelSelectorAsSelector(from)
	return from == nil || err != nil || len(sets) == 0 || slices.ContainsFunc(sets, func(set labels.Set) bool { return selector.Matches(set) })
}

func covers(w registrationv1.MutatingWebhook, kind cluster.Kind, operation registrationv1.OperationType) bool {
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
