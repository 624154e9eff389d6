package reconcile

import (
	"context"
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/internal/delta"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/ownership"
)

// A manifest that sets only a name, as a Namespace's may, leaves its object without managedFields. The next
// apply gives all that the object has to [ownership.BeforeFirstApply]. An injection would then conflict
// with a configuration that sets it, and no apply could remove it.

// injectedMembers returns the record and admission's additions, as managedFields spells them.
func (u Update) injectedMembers(live map[string]any) (paths [][]ownership.Member) {
	if u.Style != Manifest {
		return nil
	}
	for _, f := range check(u.Evidence(live).Entries, live, nil) {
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

// disowning returns the object with the paths taken from [ownership.BeforeFirstApply], and whether it had any.
func disowning(live map[string]any, paths [][]ownership.Member) (_ map[string]any, hadAny bool) {
	managers := ownership.Managers(live)
	i := slices.IndexFunc(managers, func(m ownership.Manager) bool { return m.Name == ownership.BeforeFirstApply })
	if i < 0 {
		return live, false
	}
	heir := managers[i]
	for _, path := range paths {
		heir.Fields = withoutMember(heir.Fields, path)
	}
	if delta.Equal(heir.Fields, managers[i].Fields) {
		return live, false
	}
	// An entry that owns nothing would go, and the next apply would begin anew.
	name := []ownership.Member{{Field: "metadata"}, {Field: "name"}}
	return delta.With(live, managedFieldsPath, ownership.Grant(live, heir, [][]ownership.Member{name})), true
}

// withoutMember also drops the containers that held nothing else, since those would read as owned whole.
func withoutMember(set map[string]any, path []ownership.Member) map[string]any {
	name := path[0].Name()
	nested, isOwned := set[name].(map[string]any)
	if !isOwned {
		return set
	}
	rest := maps.Clone(set)
	delete(rest, name)
	if len(path) > 1 {
		left := withoutMember(nested, path[1:])
		if _, ownsItself := left["."]; delta.Equal(left, nested) || len(left) > 1 || len(left) == 1 && !ownsItself {
			rest[name] = left
		}
	}
	return rest
}

// disown leaves the paths without an owner, by writes that change no value. It returns the latest version of the object.
func (d *draft) disown(ctx context.Context, cluster Cluster, live map[string]any, paths [][]ownership.Member) (_ map[string]any, err error) {
	if len(paths) > 0 && len(ownership.Managers(live)) == 0 {
		if live, err = cluster.Apply(ctx, d.addressed(map[string]any{}, live), ApplyOptions{}); err != nil {
			return nil, err
		}
	}
	if disowned, hadAny := disowning(live, paths); hadAny {
		return cluster.Update(ctx, live, disowned)
	}
	return live, nil
}
