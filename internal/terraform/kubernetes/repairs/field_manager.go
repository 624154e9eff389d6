package repairs

import (
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/partial"
	"github.com/hooktrail/hooktrail/record"
)

// SharedManager is what the partial resources of one run know of each other. They share one
// field manager by default, and each apply replaces all that the manager had applied before.
type SharedManager struct {
	// locks holds a *sync.Mutex for each object.
	locks sync.Map
	// configured holds each [partial.Key] that an existing resource goes on setting, with the API proxy on which that was planned.
	configured sync.Map
}

// Lock keeps two resources that are created side by side from both finding the manager free.
func (m *SharedManager) Lock(subject record.Subject) (unlock func()) {
	stored, _ := m.locks.LoadOrStore(subject.Kind+" "+subject.Name, &sync.Mutex{})
	lock, _ := stored.(*sync.Mutex)
	lock.Lock()
	return lock.Unlock
}

// NotePlan keeps track of the keys that resources go on setting. Terraform plans a resource as if it stayed before it plans
// to replace or destroy it, and that first plan must not make the resource's keys look like another's.
func (m *SharedManager) NotePlan(t partial.Type, proxy *apiproxy.Proxy, prior, config cty.Value) {
	switch {
	case prior.IsNull():
		for _, key := range t.Keys(config) {
			m.configured.Delete(key)
		}
	case config.IsNull():
		// For `terraform destroy` the two plans are made by different provider instances, and so on different proxies.
		for _, key := range t.Keys(prior) {
			if plannedOn, _ := m.configured.Load(key); plannedOn != proxy {
				m.configured.Delete(key)
			}
		}
	default:
		for _, key := range t.Keys(config) {
			m.configured.Store(key, proxy)
		}
	}
}

// OwnManager names a field manager after what the resource sets.
func OwnManager(t partial.Type, typeName string, state cty.Value) string {
	return ownership.ApplyManager + "-" + strings.TrimPrefix(typeName, "kubernetes_") + "-" + record.Sum(t.Identity(state))
}

// IsTaken reports whether the shared manager owns anything on the live object that is not this resource's.
// If the object is nil, that is taken to be so for a resource that is new or whose keys have all been erased.
func (m *SharedManager) IsTaken(t partial.Type, live map[string]any, prior, planned cty.Value) bool {
	if live == nil {
		return len(t.Keys(prior)) == 0 && t.Kind != "Node"
	}
	var own []record.Path
	wanted := t.Keys(planned)
	for _, key := range t.Keys(prior) {
		// Plain Terraform puts the keys of whichever resource wrote last into the others' state.
		if _, isConfigured := m.configured.Load(key); !isConfigured || slices.Contains(wanted, key) {
			own = append(own, t.PathOf(key, prior))
		}
	}
	// Taints are owned as a whole, whichever resource applied them.
	if t.Kind == "Node" {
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
		steps := record.Steps(path.Last().Field, v)
		for i, element := range claim.Elements(v) {
			if ownsMore(element, v[i], append(path, steps[i]), own) {
				return true
			}
		}
		return false
	}
	return true
}
