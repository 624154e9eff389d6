package doctor

import (
	"context"
	"errors"
	"slices"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/record"
)

// survey is what one listing of a scope tells about Terraform's objects.
type survey struct {
	scope cluster.Scope
	gaps  []cluster.Gap
	err   error

	managed    int
	suspects   suspects
	unrecorded unrecorded
	examples   examples
}

func (d *doctor) survey(ctx context.Context, scope cluster.Scope) survey {
	s := survey{scope: scope, suspects: suspects{}}
	listed := d.Managers()
	s.gaps, s.err = d.client.Scan(ctx, scope, func(object cluster.Listed) error {
		r, unreadable := object.Record() // An unreadable record explains nothing.
		terraform := listed
		if r.Manager != "" {
			terraform = append(slices.Clip(listed), r.Manager)
		}
		if !object.HasManager(terraform) {
			return nil
		}
		s.managed++
		s.examples.add(object.Ref)
		s.suspects.add(object, r, terraform)
		if r.Version == 0 && !errors.Is(unreadable, record.ErrUnknownVersion) {
			s.unrecorded.add(object.Ref)
		}
		return nil
	})
	return s
}
