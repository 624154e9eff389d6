// Package installation finds the recorder among a cluster's webhook configurations.
package installation

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/trail"
	"github.com/hooktrail/hooktrail/record"
)

const (
	// HookLabel holds the [trail.Hook] that one of our configurations calls.
	HookLabel = "hooktrail.admission.kubernetes.io/hook"

	observeOnlyAnnotation = "hooktrail.admission.kubernetes.io/observe-only"
)

// Configuration is a mutating webhook configuration.
type Configuration = registrationv1.MutatingWebhookConfiguration

// Installation sorts a cluster's configurations into ours and others'. Lists are in the order of calls.
type Installation struct {
	// Snapshot and Record are nil if they are missing.
	Snapshot, Record *Configuration
	Probes, Others   []Configuration
}

// Find reads the configurations. On an error, the result describes a cluster that has none.
func Find(ctx context.Context, client *cluster.Client) (Installation, error) {
	list, err := client.Configurations().List(ctx, metav1.ListOptions{})
	if err != nil {
		return Installation{}, err
	}
	slices.SortFunc(list.Items, func(a, b Configuration) int { return cmp.Compare(a.Name, b.Name) })
	var in Installation
	for _, c := range list.Items {
		switch hook := trail.Hook(c.Labels[HookLabel]); {
		case len(c.Webhooks) == 0:
		case hook == trail.Snapshot && in.Snapshot == nil:
			in.Snapshot = &c
		case hook == trail.Record && in.Record == nil:
			in.Record = &c
		case hook == trail.Probe:
			in.Probes = append(in.Probes, c)
		default:
			in.Others = append(in.Others, c)
		}
	}
	return in, nil
}

// ObserveOnly reports whether the recorder is set to write no records.
func (in Installation) ObserveOnly() bool {
	return in.Record != nil && in.Record.Annotations[observeOnlyAnnotation] == "true"
}

// Managers returns the patterns of Terraform's field managers: the recorder's, or else the defaults.
func (in Installation) Managers() []string {
	var policy struct {
		Managers []string `json:"managers"`
	}
	if in.Record == nil || json.Unmarshal([]byte(in.Record.Annotations[controllers.PolicyAnnotation]), &policy) != nil || len(policy.Managers) == 0 {
		return ownership.DefaultManagers()
	}
	return policy.Managers
}

// SplitManagers tells Terraform's managers of an object from all others. Those are the ones
// that match [Installation.Managers], and the one that the object's record names.
func SplitManagers(object map[string]any, patterns []string) (terraform, others []ownership.Manager) {
	r, _ := record.DecodeFor(record.SubjectOf(object), record.Text(object)) // An unreadable record names none.
	for _, m := range ownership.Managers(object) {
		if m.Subresource == "" && (ownership.MatchesManager(patterns, m.Name) || m.Name != "" && m.Name == r.Manager) {
			terraform = append(terraform, m)
		} else {
			others = append(others, m)
		}
	}
	return terraform, others
}
