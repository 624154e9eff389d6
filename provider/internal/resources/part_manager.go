package resources

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/provider/internal/typed"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/ownership"
)

const (
	// sharedManager is the default field manager of every resource that uses
	// server-side apply. Each apply replaces all that the manager had applied before.
	sharedManager = "Terraform"
	// typedManager is what the API server makes of the provider's User-Agent.
	typedManager = "HashiCorp"
)

func usesSharedManager(state cty.Value) bool {
	return !state.IsNull() && typed.Text(state.GetAttr("field_manager")) == sharedManager
}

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
	return sharedManager + "-" + strings.TrimPrefix(typeName, "kubernetes_") + "-" + record.Sum(identity)
}

// sharedManagerIsTaken reports whether the shared manager owns anything on the
// object that is not this resource's. If that cannot be read, it is
// taken to be so for a resource that is new or whose keys have all been erased.
func (p part) sharedManagerIsTaken(c *call, subject record.Subject, prior, planned cty.Value) bool {
	object, err := c.wholeObject(subject)
	if err != nil {
		return len(p.keys(prior)) == 0 && p.kind != "Node"
	}
	own := map[string][]string{}
	for _, field := range p.fields {
		own[field] = nil
	}
	container, wanted := "", p.keys(planned)
	for _, k := range p.keys(prior) {
		// Plain Terraform puts the keys of whichever resource wrote last into the others' state.
		if _, configured := c.configuredKeys.Load(k); !configured || slices.Contains(wanted, k) {
			own[p.fields[k.attribute]], container = append(own[p.fields[k.attribute]], k.key), k.container
		}
	}
	return slices.ContainsFunc(ownership.Managers(object), func(m ownership.Manager) bool {
		return m.Name == sharedManager && m.Applied && ownsMore(m.Fields, own, container)
	})
}

// ownsMore reports whether a fieldsV1 tree has anything but the given keys of the given fields.
func ownsMore(set map[string]any, own map[string][]string, container string) bool {
	for member, value := range set {
		nested, _ := value.(map[string]any)
		name := memberName(member)
		keys, isOwnField := own[name]
		switch {
		case member == "." || member == "f:name":
		case isOwnField:
			for key := range nested {
				if key != "." && !slices.Contains(keys, memberName(key)) {
					return true
				}
			}
		case len(nested) == 0:
			// An empty map is what a destroyed resource of another type leaves behind.
			if !slices.Contains([]string{"labels", "annotations", "data"}, name) {
				return true
			}
		case strings.HasPrefix(member, "k:") && name != container, ownsMore(nested, own, container):
			return true
		}
	}
	return false
}

// memberName returns the name in f:NAME or k:{"name":NAME}.
func memberName(member string) string {
	var element struct{ Name string }
	if text, isElement := strings.CutPrefix(member, "k:"); isElement && json.Unmarshal([]byte(text), &element) == nil {
		return element.Name
	}
	return strings.TrimPrefix(member, "f:")
}
