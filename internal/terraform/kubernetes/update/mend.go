package update

import (
	"context"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// withOwnersMended returns the object with the owners that [draft.mendOwners] can give it.
func (u Update) withOwnersMended(stored map[string]any, entries []record.Entry) map[string]any {
	return disowning(u.owningDropped(stored), u.injectedMembers(stored, entries))
}

// mendOwners gives the stored object the owners that the draft was made with, as far as the
// decision needs them, by writes that change no value. It returns the latest version of the object.
func (d *draft) mendOwners(ctx context.Context, cluster Cluster, stored map[string]any, x decision) (_ map[string]any, err error) {
	var injected [][]ownership.Member
	if len(d.takenOver) > 0 || len(d.toShed(x)) > 0 {
		injected = d.injectedMembers(stored, d.entries)
	}
	if len(injected) > 0 && len(ownership.Managers(stored)) == 0 {
		if stored, err = cluster.Apply(ctx, d.addressed(map[string]any{}, stored), ApplyOptions{}); err != nil {
			return nil, err
		}
	}
	mended := disowning(d.owningDropped(stored), injected)
	if jsondiff.Equal(jsondiff.At(mended, managedFieldsPath), jsondiff.At(stored, managedFieldsPath)) {
		return stored, nil
	}
	return cluster.Update(ctx, stored, mended)
}
