package doctor

import (
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/audit/cluster"
	"github.com/hooktrail/hooktrail/audit/internal/stock"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/ownership"
)

// suspect is a field manager whose keys on Terraform's objects are not recorded.
type suspect struct {
	objects int
	example string
}

// suspects are keyed by field manager, because an object does not say which user wrote it.
type suspects map[string]suspect

func (s suspects) add(object cluster.Listed, r record.Record, terraform []string) {
	for _, m := range object.Managers() {
		if slices.Contains(terraform, m.Name) || ownership.IsHandTool(m.Name) {
			continue
		}
		if path := firstUnrecorded(m, r); path != nil {
			s[m.Name] = suspect{s[m.Name].objects + 1, path.String() + " of " + object.String()}
		}
	}
}

const mayList = "Run doctor as somebody who may list the objects."

func (d *doctor) checkControllers(s survey) {
	d.check = "controllers"
	if s.err != nil {
		d.find(Warning, mayList, "Not checked: %v", s.err)
	}
	if len(s.gaps) > 0 {
		d.find(Warning, "`hooktrail audit` names them all.", "Kinds that could not be listed: %d, such as %s (%s).", len(s.gaps), s.gaps[0].What, s.gaps[0].Reason)
	}
	for _, manager := range slices.Sorted(maps.Keys(s.suspects)) {
		d.find(Warning, "If it is a controller, add its user name to policy.extraControllers in the chart's values; a key is recorded when it next changes. Otherwise this is drift.",
			"Field manager %q has unrecorded keys on %d of Terraform's objects, such as %s.", manager, s.suspects[manager].objects, s.suspects[manager].example)
	}
	d.otherwiseOK("No controller has unrecorded labels or annotations on Terraform's %d objects in %s.", s.managed, d.client.Describe(s.scope))
}

// firstUnrecorded returns a label or annotation of the manager's that would show in a plan, or nil.
func firstUnrecorded(m ownership.Manager, r record.Record) record.Path {
	for _, name := range []string{"labels", "annotations"} {
		for _, key := range ownership.ClaimOf(m).Field("metadata").Field(name).FieldNames() {
			path := record.FieldPath("metadata", name, key)
			if !stock.Filters(key) && !slices.ContainsFunc(r.Entries, func(e record.Entry) bool { return slices.Equal(e.Path, path) }) {
				return path
			}
		}
	}
	return nil
}
