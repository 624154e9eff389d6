// Package inspect checks a record against its object for an audit, which also lists what was tampered with.
package inspect

import (
	"context"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/audit/installation"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/tampering"
	"github.com/hooktrail/hooktrail/record"
)

// Finding is one injection, and what has become of it.
type Finding struct {
	record.Finding
	Detail audit.Detail
	Origin audit.Origin
	// Superseded is true if it differs because Terraform has set the field since, and the record stayed behind.
	Superseded bool
}

// Field describes the finding's entry and its origin.
func (f Finding) Field() audit.Field {
	field := audit.FieldOf(f.Entry)
	field.Origin = f.Origin
	return field
}

// Inspector knows whose writes are Terraform's.
type Inspector struct {
	// Managers returns the patterns of the recorder's policy. It is called only for an entry that may not match.
	Managers func() []string
}

// For returns the inspector for a cluster.
func For(ctx context.Context, client *cluster.Client) Inspector {
	return Inspector{sync.OnceValue(func() []string {
		in, _ := installation.Find(ctx, client) // Without the right to read the policy, the defaults hold.
		return in.Managers()
	})}
}

// Object checks each entry against the whole object.
func (in Inspector) Object(object map[string]any, r record.Record) []Finding {
	managers := ownership.Managers(object)
	findings := r.Check(object, nil)
	for i, f := range findings {
		if f.State == record.Sealed && ownership.Overtaken(f.Entry, managers, in.terraformOf(r)) {
			findings[i].State = record.Differs
		}
	}
	return in.withWriters(findings, r, object, managers)
}

// Metadata checks the entries that lie in metadata. Of the others it knows only what the recorder has noted, and
// else leaves them [record.Unseen].
func (in Inspector) Metadata(listed cluster.Listed, r record.Record) []Finding {
	m := listed.Metadata
	// The conversion fails only for types that are no API types.
	metadata, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(&metav1.ObjectMeta{
		Labels: m.Labels, Annotations: m.Annotations, Finalizers: m.Finalizers, OwnerReferences: m.OwnerReferences,
	})
	object := map[string]any{"metadata": metadata}
	findings := r.Check(object, nil)
	hasTampering := len(r.Tampered) > 0 || listed.HasManager([]string{tampering.Manager})
	for i, f := range findings {
		if f.Path[0].Field != "metadata" {
			findings[i].State = record.Unseen
		} else if f.State == record.Differs {
			hasTampering = true
		}
	}
	var managers []ownership.Manager
	if hasTampering {
		managers = listed.Managers() // Decoding them for every object would be most of an audit's work.
	}
	return in.withWriters(findings, r, object, managers)
}

func (in Inspector) terraformOf(r record.Record) func(manager string) bool {
	return func(manager string) bool {
		return manager != "" && manager == r.Manager || ownership.MatchesManager(in.Managers(), manager)
	}
}

// withWriters says who changed what differs, and appends what the record itself lists as tampered.
func (in Inspector) withWriters(checked []record.Finding, r record.Record, object map[string]any, managers []ownership.Manager) []Finding {
	noted, isTerraform := tampering.Read(managers), in.terraformOf(r)
	blame := func(f *Finding) {
		owners := tampering.Owners(f.Entry, object, managers)
		if f.Detail.Managers = owners; !tampering.IsSuperseded(owners, isTerraform) {
			f.Detail.Managers = slices.DeleteFunc(owners, isTerraform)
		}
	}
	findings := make([]Finding, 0, len(checked)+len(r.Tampered))
	for _, c := range checked {
		f := Finding{Finding: c}
		writer, isNoted := noted.WriterOf(f.Entry)
		if isNoted && f.State == record.Unseen {
			f.State = record.Differs
		}
		if f.State == record.Differs {
			blame(&f)
			f.Detail.Writer, f.Superseded = writer, !isNoted && tampering.IsSuperseded(f.Detail.Managers, isTerraform)
		}
		findings = append(findings, f)
	}
	for _, t := range r.Tampered {
		location, _ := record.NewLocator(object).Locate(t.Path)
		f := Finding{Finding: record.Finding{Entry: t.Entry, State: record.Differs, Location: location}}
		blame(&f)
		f.Detail.Writer = t.Writer
		findings = append(findings, f)
	}
	return findings
}
