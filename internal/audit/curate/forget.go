// Package curate adds entries to records and drops them, with the recorder's consent.
package curate

import (
	"context"
	"errors"
	"slices"

	"k8s.io/client-go/util/retry"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/record"
)

// Forgotten says what [Forget] dropped from one object.
type Forgotten struct {
	Entries []record.Entry
	// Record is true if the whole annotation is gone.
	Record bool
	// Rollout is set in a dry run if the write would roll a workload. It lists the fields of
	// the pod template that admission changes, even if the error says that nothing is dropped.
	Rollout []record.Path
}

// Carriers lists the objects in scope that have the record annotation, be it their own, a copy or damaged.
func Carriers(ctx context.Context, client *cluster.Client, scope cluster.Scope) ([]cluster.Ref, []cluster.Gap, error) {
	var refs []cluster.Ref
	gaps, err := client.Scan(ctx, scope, func(object cluster.Listed) error {
		if _, found := object.Metadata.Annotations[record.Annotation]; found {
			refs = append(refs, object.Ref)
		}
		return nil
	})
	return refs, gaps, err
}

// Forget drops the entries that any of the patterns selects or, with no pattern, the whole record.
func Forget(ctx context.Context, client *cluster.Client, ref cluster.Ref, patterns []record.Pattern, dryRun bool) (result Forgotten, err error) {
	err = retry.RetryOnConflict(retry.DefaultBackoff, func() (err error) {
		result, err = forget(ctx, client, ref, patterns, dryRun)
		return err
	})
	return result, err
}

func forget(ctx context.Context, client *cluster.Client, ref cluster.Ref, patterns []record.Pattern, dryRun bool) (Forgotten, error) {
	object, err := client.Metadata(ctx, ref)
	if err != nil {
		return Forgotten{}, err
	}
	if _, found := object.Metadata.Annotations[record.Annotation]; !found {
		return Forgotten{}, nil
	}
	before, err := object.Record()
	write := cluster.RecordWrite{Mark: record.MarkForget, ResourceVersion: object.Metadata.ResourceVersion, DryRun: dryRun}
	if len(patterns) > 0 {
		kept := before
		isSelected := func(e record.Entry) bool {
			return slices.ContainsFunc(patterns, func(p record.Pattern) bool { return p.Matches(e.Path) })
		}
		kept.Entries = slices.DeleteFunc(slices.Clone(before.Entries), isSelected)
		kept.Tampered = slices.DeleteFunc(slices.Clone(before.Tampered), func(t record.Tampering) bool { return isSelected(t.Entry) })
		if len(listed(kept)) == len(listed(before)) {
			return Forgotten{}, err
		}
		if len(listed(kept)) > 0 {
			if write.Text, err = record.Encode(kept); err != nil {
				return Forgotten{}, err
			}
		}
	}
	var result Forgotten
	if dryRun {
		if result.Rollout, err = rolloutOf(ctx, client, ref, write); err != nil {
			return Forgotten{}, err
		}
	}
	if object, err = client.WriteRecord(ctx, ref, write); err != nil {
		return Forgotten{}, err
	}
	_, remains := object.Metadata.Annotations[record.Annotation]
	after, _ := object.Record()
	result.Record, result.Entries = !remains, without(listed(before), listed(after))
	if remains && len(result.Entries) == 0 {
		return result, errors.New("admission put the record back: a webhook injects the field on every write, or a later release of hooktrail wrote the record")
	}
	return result, nil
}

// listed returns all that an audit lists of a record.
func listed(r record.Record) []record.Entry {
	entries := slices.Clone(r.Entries)
	for _, t := range r.Tampered {
		entries = append(entries, t.Entry)
	}
	return entries
}

// without returns the entries for which others has none of the same ID.
func without(entries, others []record.Entry) []record.Entry {
	present := map[string]bool{}
	for _, e := range others {
		present[e.ID()] = true
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e record.Entry) bool { return present[e.ID()] })
}
