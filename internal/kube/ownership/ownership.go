// Package ownership reads and edits the metadata.managedFields of a JSON object.
//
// The API server computes ownership before mutating admission. So it says what
// each client sent, and whatever admission added has no owner.
package ownership

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/hooktrail/hooktrail/record"
)

// Manager is one entry of managedFields.
type Manager struct {
	Name string
	// Applied is true for server-side apply, whose fields are the client's whole intent.
	Applied     bool
	Subresource string
	Time        string
	// Index is the entry's position in managedFields.
	Index int
	// Fields is the entry's fieldsV1 tree.
	Fields map[string]any
}

// Managers lists an object's managers.
func Managers(object map[string]any) []Manager {
	metadata, _ := object["metadata"].(map[string]any)
	entries, _ := metadata["managedFields"].([]any)
	managers := make([]Manager, len(entries))
	for i, entry := range entries {
		fields, _ := entry.(map[string]any)
		m := Manager{Index: i, Applied: fields["operation"] == "Apply"}
		m.Name, _ = fields["manager"].(string)
		m.Subresource, _ = fields["subresource"].(string)
		m.Time, _ = fields["time"].(string)
		m.Fields, _ = fields["fieldsV1"].(map[string]any)
		managers[i] = m
	}
	return managers
}

// IsHandTool reports whether the manager is kubectl or Helm, which act for
// people whichever account they use. Controllers that embed Helm are not.
func IsHandTool(manager string) bool {
	name := strings.ToLower(manager)
	return strings.HasPrefix(name, "kubectl") || strings.HasPrefix(name, "helm") && name != "helm-controller" && name != "helm-operator"
}

// Claim is what some managers own at and below one place in an object.
type Claim struct {
	sets []map[string]any
	// within is true below a value that is owned as a whole.
	within bool
	opened bool
}

// ClaimOf returns the managers' joint claim at the object's root.
func ClaimOf(managers ...Manager) Claim {
	var c Claim
	for _, m := range managers {
		if len(m.Fields) > 0 {
			c.sets = append(c.sets, m.Fields)
		}
	}
	return c
}

// Any reports whether anything at or below this place is owned.
func (c Claim) Any() bool { return c.within || len(c.sets) > 0 }

// Whole reports whether the value is owned in one piece: a scalar, an atomic
// list or map, or something that was sent empty.
func (c Claim) Whole() bool {
	return c.within || !c.opened && slices.ContainsFunc(c.sets, func(set map[string]any) bool { return len(set) == 0 })
}

// Opened treats this place as a container that was sent empty: what lies in it
// is owned only where a manager says so. It has no effect within an atomic value.
func (c Claim) Opened() Claim {
	c.opened = true
	return c
}

// Field descends to a field.
func (c Claim) Field(name string) Claim {
	child := Claim{within: c.Whole()}
	for _, set := range c.sets {
		if nested, found := set["f:"+name].(map[string]any); found {
			child.sets = append(child.sets, nested)
		}
	}
	return child
}

// Elements descends to each element of the list at this place.
func (c Claim) Elements(list []any) []Claim {
	claims := make([]Claim, len(list))
	for i := range claims {
		claims[i].within = c.Whole()
	}
	// Members are grouped by their key's field names, so that each is looked up, not searched for.
	members := map[string]map[string][]map[string]any{}
	for _, set := range c.sets {
		for member, nested := range set {
			names, id, isElement := parseMember(member)
			if !isElement {
				continue
			}
			if members[names] == nil {
				members[names] = map[string][]map[string]any{}
			}
			fields, _ := nested.(map[string]any)
			members[names][id] = append(members[names][id], fields)
		}
	}
	for names, sets := range members {
		keys := strings.Fields(names)
		for i, element := range list {
			claims[i].sets = append(claims[i].sets, sets[identity(element, keys)]...)
		}
	}
	return claims
}

// parseMember returns the field names of an element's key, and the element's identity under them.
func parseMember(member string) (names, id string, isElement bool) {
	// Most lists are keyed by a plain name, which needs no JSON decoder.
	rest, keyedByName := strings.CutPrefix(member, `k:{"name":"`)
	if name, closed := strings.CutSuffix(rest, `"}`); keyedByName && closed && !strings.ContainsFunc(name, needsDecoding) {
		text, _ := record.ScalarText(name)
		return "name", text + "\x00", true
	}
	var selector any
	if len(member) < 2 || member[1] != ':' || json.Unmarshal([]byte(member[2:]), &selector) != nil {
		return "", "", false
	}
	if key, isObject := selector.(map[string]any); isObject && member[0] == 'k' {
		names = strings.Join(slices.Sorted(maps.Keys(key)), " ")
	}
	return names, identity(selector, strings.Fields(names)), true
}

func needsDecoding(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }

func identity(element any, keys []string) string {
	if len(keys) == 0 {
		return record.Sum(element)
	}
	object, _ := element.(map[string]any)
	var id strings.Builder
	for _, key := range keys {
		text, _ := record.ScalarText(object[key])
		id.WriteString(text + "\x00")
	}
	return id.String()
}

// At descends from the root of object to a location in it.
func (c Claim) At(object any, location record.Location) Claim {
	for _, position := range location {
		if position.Index == record.NoIndex {
			fields, _ := object.(map[string]any)
			c, object = c.Field(position.Field), fields[position.Field]
			continue
		}
		list, _ := object.([]any)
		object = list[position.Index]
		c = c.Elements([]any{object})[0]
	}
	return c
}
