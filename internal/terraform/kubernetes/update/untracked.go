package update

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/record"
)

// A manifest that sets only a name, as a Namespace's may, leaves its object without managedFields. The next
// apply gives all that the object has to [ownership.BeforeFirstApply]. An injection would then conflict
// with a configuration that sets it, and no apply could remove it.

// injectedMembers returns the record and admission's additions, as managedFields spells them, if that manager has or will get them.
func (u Update) injectedMembers(live map[string]any, entries []record.Entry) (paths [][]ownership.Member) {
	if managers := ownership.Managers(live); u.Style != Manifest || len(managers) > 0 && !slices.ContainsFunc(managers, isBeforeFirstApply) {
		return nil
	}
	for _, f := range check(entries, live, nil) {
		if f.Op != record.Added || f.By != record.Webhook || f.State == record.Differs {
			continue
		}
		// An atomic value is more than the injection in it.
		if members := membersOf(live, f.Location); len(members) == len(f.Location) {
			paths = append(paths, members)
		}
	}
	if location, text := record.NewLocator(live).Locate(recordPath); text != nil && len(paths) > 0 {
		paths = append(paths, membersOf(live, location))
	}
	return paths
}

func isBeforeFirstApply(m ownership.Manager) bool { return m.Name == ownership.BeforeFirstApply }

// disowning returns the object with the paths taken from [ownership.BeforeFirstApply].
func disowning(live map[string]any, paths [][]ownership.Member) map[string]any {
	managers := ownership.Managers(live)
	i := slices.IndexFunc(managers, isBeforeFirstApply)
	if i < 0 {
		return live
	}
	heir := managers[i].Without(func(owned []ownership.Member, _ bool) bool {
		return slices.ContainsFunc(paths, func(path []ownership.Member) bool { return slices.EqualFunc(path, owned, ownership.Member.Equal) })
	})
	if !managers[i].OwnsMoreThan(heir) {
		return live
	}
	// An entry that owns nothing would go, and the next apply would begin anew.
	name := []ownership.Member{{Field: "metadata"}, {Field: "name"}}
	return jsondiff.With(live, managedFieldsPath, ownership.Grant(live, heir, [][]ownership.Member{name}))
}
