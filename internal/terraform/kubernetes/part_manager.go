package kubernetes

import (
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/record"
)

// Parts share one field manager by default, and each apply replaces all that the manager had applied before.

// partManagers is what the parts of one run know of each other.
type partManagers struct {
	// locks holds a *sync.Mutex for each object.
	locks sync.Map
	// configured holds each [partKey] that an existing resource goes on setting, with the line on which that was planned.
	configured sync.Map
}

// lock keeps two resources that are created side by side from both finding the manager free.
func (m *partManagers) lock(subject record.Subject) (unlock func()) {
	stored, _ := m.locks.LoadOrStore(subject.Kind+" "+subject.Name, &sync.Mutex{})
	lock, _ := stored.(*sync.Mutex)
	lock.Lock()
	return lock.Unlock
}

// notePlan keeps track of the keys that resources go on setting. Terraform plans a resource as if it stayed before it plans
// to replace or destroy it, and that first plan must not make the resource's keys look like another's.
func (p part) notePlan(c *call, prior, config cty.Value) {
	configured := &c.filter.managers.configured
	current, _ := c.provider.Line()
	switch {
	case prior.IsNull():
		for _, key := range p.keys(config) {
			configured.Delete(key)
		}
	case config.IsNull():
		// For `terraform destroy` the two plans are made by different provider instances, and so on different lines.
		for _, key := range p.keys(prior) {
			if plannedOn, _ := configured.Load(key); plannedOn != current {
				configured.Delete(key)
			}
		}
	default:
		for _, key := range p.keys(config) {
			configured.Store(key, current)
		}
	}
}

func managerOf(state cty.Value) string {
	if state.IsNull() {
		return ""
	}
	return typed.Text(state.GetAttr("field_manager"))
}

func usesSharedManager(state cty.Value) bool { return managerOf(state) == ownership.ApplyManager }

func withManager(state cty.Value, manager string) cty.Value {
	if state.IsNull() {
		return state
	}
	return typed.With(state, "field_manager", cty.StringVal(manager))
}

// ownManager names a manager after what the resource sets, which tells two of one type apart.
func (p part) ownManager(typeName string, state cty.Value) string {
	identity := map[string]any{"container": containerOf(state)}
	for attribute := range p.fields {
		identity[attribute] = strings.Join(keysOf(state.GetAttr(attribute)), " ")
	}
	return ownership.ApplyManager + "-" + strings.TrimPrefix(typeName, "kubernetes_") + "-" + record.Sum(identity)
}

// sharedManagerIsTaken reports whether the shared manager owns anything on the
// object that is not this resource's. If that cannot be read, it is
// taken to be so for a resource that is new or whose keys have all been erased.
func (p part) sharedManagerIsTaken(c *call, o *object, prior, planned cty.Value) bool {
	var live map[string]any
	if o != nil {
		live, _ = o.Get(c.ctx)
	}
	if live == nil {
		return len(p.keys(prior)) == 0 && p.kind != "Node"
	}
	var own []record.Path
	wanted := p.keys(planned)
	for _, k := range p.keys(prior) {
		// Plain Terraform puts the keys of whichever resource wrote last into the others' state.
		if _, configured := c.filter.managers.configured.Load(k); configured && !slices.Contains(wanted, k) {
			continue
		}
		step := record.Step{Field: k.key}
		if k.attribute == "env" {
			step = record.Step{Key: "name", Value: k.key}
		}
		own = append(own, append(p.holder(k.attribute, prior, record.SubjectOf(live)), record.Step{Field: p.fields[k.attribute]}, step))
	}
	// Taints are owned as a whole, whichever resource applied them.
	if p.kind == "Node" {
		own = append(own, record.FieldPath("spec", "taints"))
	}
	shared := slices.DeleteFunc(ownership.Managers(live), func(m ownership.Manager) bool { return m.Name != ownership.ApplyManager || !m.Applied })
	return ownsMore(ownership.ClaimOf(shared...), live, nil, own)
}

// ownsMore reports whether the claim covers a value outside the given paths.
func ownsMore(claim ownership.Claim, value any, path record.Path, own []record.Path) bool {
	if !claim.Any() || slices.ContainsFunc(own, func(p record.Path) bool { return jsondiff.HasPrefix(path, p) }) {
		return false
	}
	switch v := value.(type) {
	case map[string]any:
		for name, child := range v {
			// A name only says which element is meant, and empty data is what a destroyed resource leaves behind.
			member := claim.Member(name, child)
			if name == "data" {
				member = member.Opened()
			}
			if (name != "name" || len(path) == 0 || !path.Last().IsElement()) && ownsMore(member, child, append(path, record.Step{Field: name}), own) {
				return true
			}
		}
		return false
	case []any:
		steps := record.Steps(v)
		for i, element := range claim.Elements(v) {
			if ownsMore(element, v[i], append(path, steps[i]), own) {
				return true
			}
		}
		return false
	}
	return true
}
