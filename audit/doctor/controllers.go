package doctor

import (
	"context"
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

// checkControllers goes by field managers, because an object does not say which user wrote it.
func (d *doctor) checkControllers(ctx context.Context, scope cluster.Scope) {
	d.check = "controllers"
	listed := d.Managers()
	suspects := map[string]suspect{}
	managed := 0
	gaps, err := d.client.Scan(ctx, scope, func(object cluster.Listed) error {
		r, _ := object.Record() // An unreadable record explains nothing.
		terraform := listed
		if r.Manager != "" {
			terraform = append(slices.Clip(listed), r.Manager)
		}
		if !object.HasManager(terraform) {
			return nil
		}
		managed++
		for _, m := range object.Managers() {
			if slices.Contains(terraform, m.Name) || ownership.IsHandTool(m.Name) {
				continue
			}
			if path := firstUnrecorded(m, r); path != nil {
				suspects[m.Name] = suspect{suspects[m.Name].objects + 1, path.String() + " of " + object.String()}
			}
		}
		return nil
	})
	if err != nil {
		d.find(Warning, "Run doctor as somebody who may list the objects.", "Not checked: %v", err)
	}
	if len(gaps) > 0 {
		d.find(Warning, "`hooktrail audit` names them all.", "Kinds that could not be listed: %d, such as %s (%s).", len(gaps), gaps[0].What, gaps[0].Reason)
	}
	for _, manager := range slices.Sorted(maps.Keys(suspects)) {
		d.find(Warning, "If it is a controller, add its user name to policy.extraControllers in the chart's values; a key is recorded when it next changes. Otherwise this is drift.",
			"Field manager %q has unrecorded keys on %d of Terraform's objects, such as %s.", manager, suspects[manager].objects, suspects[manager].example)
	}
	d.otherwiseOK("No controller has unrecorded labels or annotations on Terraform's %d objects in %s.", managed, d.client.Describe(scope))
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
