package curate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/hooktrail/hooktrail/audit/cluster"
	"github.com/hooktrail/hooktrail/record"
)

// ErrNotAuthorized means that the recorder did not accept the entries.
var ErrNotAuthorized = errors.New("the recorder refused the entries: you must be among policy.adopters in the chart's values")

// Adopt adds a proposal's entries to the record. It writes only after the recorder
// has accepted them in a dry run, and only if the object has not changed since the proposal.
func (a Adopter) Adopt(ctx context.Context, p Proposal) error {
	r := p.stored
	if r.Version == 0 {
		r.Object = p.Ref.Subject()
	}
	r.Entries = slices.Concat(r.Entries, p.Entries)
	text, err := record.Encode(r)
	if err != nil {
		return err
	}
	if len(text) >= record.MaxSize {
		return fmt.Errorf("the record would be longer than %d bytes", record.MaxSize)
	}
	// The recorder never writes the final space. If it comes back, nobody has checked the entries.
	write := cluster.RecordWrite{Text: text + " ", Mark: record.MarkAdopt, ResourceVersion: p.resourceVersion}
	for _, dryRun := range []bool{true, false} {
		write.DryRun = dryRun
		written, err := a.client.WriteRecord(ctx, p.Ref, write)
		if apierrors.IsConflict(err) {
			return errors.New("the object changed after the proposal was made; run adopt again")
		}
		if err != nil {
			return err
		}
		if written.Metadata.Annotations[record.Annotation] == write.Text {
			return errors.Join(cluster.ErrNoRecorder, a.takeBack(ctx, p, written, dryRun))
		}
		accepted, _ := written.Record()
		switch missing := without(p.Entries, accepted.Entries); {
		case len(missing) == len(p.Entries):
			return ErrNotAuthorized
		case len(missing) > 0:
			return fmt.Errorf("the recorder did not accept %s", missing[0].Path)
		}
	}
	return nil
}

// takeBack restores the annotation if the recorder went down between the dry run and the write.
func (a Adopter) takeBack(ctx context.Context, p Proposal, written cluster.Listed, dryRun bool) error {
	if dryRun {
		return nil
	}
	undo := cluster.RecordWrite{Text: p.storedText, Mark: record.MarkForget, ResourceVersion: written.Metadata.ResourceVersion}
	if _, err := a.client.WriteRecord(context.WithoutCancel(ctx), p.Ref, undo); err != nil {
		return fmt.Errorf("the unchecked entries remain; drop them with `hooktrail forget`: %w", err)
	}
	return nil
}
