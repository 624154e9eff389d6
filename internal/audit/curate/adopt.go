package curate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/record"
)

// ErrNotAuthorized means that the recorder did not accept the entries.
var ErrNotAuthorized = errors.New("the recorder refused the entries: it must be of this release, and you must be among policy.adopters in the chart's values")

var errChanged = errors.New("the object changed after the proposal was made; run adopt again")

// Check tries a proposal in a dry run, and fails as [Adopter.Adopt] would. If adopting
// would roll a workload, it returns the fields of the pod template that admission changes.
func (a Adopter) Check(ctx context.Context, p Proposal) (rollout []record.Path, err error) {
	write, err := p.write()
	if err != nil {
		return nil, err
	}
	write.DryRun = true
	if err := a.submit(ctx, p, write); err != nil {
		return nil, err
	}
	if rollout, err = rolloutOf(ctx, a.client, p.Ref, write); apierrors.IsConflict(err) {
		return nil, errChanged
	}
	return rollout, err
}

// Adopt adds a proposal's entries to the record. It writes only after the recorder
// has accepted them in a dry run, and only if the object has not changed since the proposal.
func (a Adopter) Adopt(ctx context.Context, p Proposal) error {
	write, err := p.write()
	if err != nil {
		return err
	}
	for _, write.DryRun = range []bool{true, false} {
		if err := a.submit(ctx, p, write); err != nil {
			return err
		}
	}
	return nil
}

func (p Proposal) write() (cluster.RecordWrite, error) {
	r := p.stored
	if r.Version == 0 {
		r.Object = p.Ref.Subject()
	}
	r.Entries, r.Tampered = p.Entries, nil
	text, err := record.Encode(r)
	if err != nil {
		return cluster.RecordWrite{}, err
	}
	if len(text) >= record.MaxSize {
		return cluster.RecordWrite{}, fmt.Errorf("the record would be longer than %d bytes", record.MaxSize)
	}
	// The recorder never writes the final space. If it comes back, nobody has checked the entries.
	return cluster.RecordWrite{Text: text + " ", Mark: record.MarkAdopt, ResourceVersion: p.resourceVersion}, nil
}

// submit fails unless the recorder accepts every entry of the proposal.
func (a Adopter) submit(ctx context.Context, p Proposal, write cluster.RecordWrite) error {
	written, err := a.client.WriteRecord(ctx, p.Ref, write)
	if apierrors.IsConflict(err) {
		return errChanged
	}
	if err != nil {
		return err
	}
	text := written.Metadata.Annotations[record.Annotation]
	if text == write.Text {
		return errors.Join(cluster.ErrNoRecorder, a.takeBack(ctx, p, written, write.DryRun))
	}
	accepted, _ := written.Record()
	verified := slices.DeleteFunc(accepted.Entries, func(e record.Entry) bool { return e.Unverified })
	switch missing := without(p.Entries, verified); {
	case accepted.Version != 0 && record.Verify(text, a.client.PublicKeys()) != nil && text != p.storedText:
		return errors.New("the recorder's signature cannot be verified; `hooktrail doctor` says why")
	case len(missing) == len(p.Entries):
		return ErrNotAuthorized
	case len(missing) > 0:
		return fmt.Errorf("the recorder did not accept %s", missing[0].Path)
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
