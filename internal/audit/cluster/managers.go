package cluster

import (
	"encoding/json"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/internal/kube/ownership"
)

// HasManager reports whether one of these field managers has written the object. A * stands for any text.
func (l Listed) HasManager(names []string) bool {
	return slices.ContainsFunc(l.Metadata.ManagedFields, func(m metav1.ManagedFieldsEntry) bool { return ownership.MatchesManager(names, m.Manager) })
}

// Managers is [ownership.Managers] for a listed object. It returns none if managedFields is not valid JSON.
func (l Listed) Managers() []ownership.Manager {
	var entries []any
	text, err := json.Marshal(l.Metadata.ManagedFields)
	if err != nil || json.Unmarshal(text, &entries) != nil {
		return nil
	}
	return ownership.Managers(map[string]any{"metadata": map[string]any{"managedFields": entries}})
}
