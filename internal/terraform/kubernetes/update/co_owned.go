package update

import (
	"context"
	"slices"

	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// withCoOwned adds to a manifest's memory the additions that another manager owns, and that are just what admission
// gives a new object. Whoever edits an injection owns it, even if a webhook undoes the edit. No apply can
// then remove it, and the diff would stay for good, although the object is as the apply should have left it.
func (d *draft) withCoOwned(ctx context.Context, admission Admission, result map[string]any, m Memory) Memory {
	if d.Style != Manifest || d.NoDryRuns || m.Written == "" {
		return m
	}
	r := d.Resource
	r.Memory = m
	explained, root := check(r.Evidence(result).Entries, result, nil), r.ownersOf(result)
	if len(explained)+len(d.entries) == 0 && record.Text(d.live) == "" {
		return m // Nothing suggests that admission touches this object.
	}
	sent := dryrun.InPlaceOf(result, d.body)
	beyond := dryrun.Between(sent, result)
	coOwned := slices.DeleteFunc(r.injectionsIn(result, beyond), func(c *jsondiff.Change) bool {
		return c.Op != record.Added || !d.isCompared(c.Path) || !root.at(result, c.Location).others.Listed() || slices.ContainsFunc(explained, func(f record.Finding) bool {
			return f.State != record.Differs && f.Op == record.Added && jsondiff.HasPrefix(c.Location, f.Location)
		})
	})
	if len(coOwned) == 0 {
		return m
	}
	// An update would not do: a webhook may repeat what the old object has, whoever put it there.
	created := dryrun.CopyOf(sent)
	answer, err := admission.DryRunCreate(ctx, created)
	if err != nil {
		return m
	}
	probe := dryrun.NewProbe(beyond, created, answer)
	for _, c := range coOwned {
		if e, isStorable := r.entryOf(c, record.SubjectOf(result)); isStorable && probe.Repeats(c) {
			m.Entries = append(slices.DeleteFunc(m.Entries, func(part record.Entry) bool { return jsondiff.HasPrefix(part.Path, e.Path) }), e)
		}
	}
	return m
}
