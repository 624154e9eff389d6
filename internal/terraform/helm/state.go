package helm

import (
	"maps"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// findingsAttribute is a computed map, which the provider has since 3.1 and fills only under its experiment "manifest".
const findingsAttribute = "resources"

// findingPrefix tells our keys in that map from the provider's.
const findingPrefix = "drift: "

// listedFindings are the findings in a state. A key names an object and a path, and its value says who changed that.
type listedFindings map[string]cty.Value

// splitFindings returns a state as the provider knows it, and the findings that it had.
func splitFindings(state cty.Value) (cty.Value, listedFindings) {
	entries, listed := entriesOf(state), listedFindings{}
	for key, value := range entries {
		if strings.HasPrefix(key, findingPrefix) {
			listed[key] = value
			delete(entries, key)
		}
	}
	switch {
	case len(listed) == 0:
		return state, nil
	case len(entries) > 0:
		return with(state, findingsAttribute, cty.MapVal(entries)), listed
	}
	return with(state, findingsAttribute, cty.NullVal(cty.Map(cty.String))), listed
}

// addedTo is the inverse of [splitFindings].
func (l listedFindings) addedTo(state cty.Value) cty.Value {
	if len(l) == 0 || state.IsNull() || !state.GetAttr(findingsAttribute).IsKnown() {
		return state
	}
	entries := maps.Clone(l)
	maps.Copy(entries, entriesOf(state))
	return with(state, findingsAttribute, cty.MapVal(entries))
}

func (l listedFindings) has(f finding) bool {
	_, isListed := l[f.key()]
	return isListed
}

func entriesOf(state cty.Value) map[string]cty.Value {
	if state.IsNull() || !state.Type().HasAttribute(findingsAttribute) {
		return nil
	}
	if entries := state.GetAttr(findingsAttribute); entries.IsKnown() && !entries.IsNull() {
		return entries.AsValueMap()
	}
	return nil
}

func with(state cty.Value, name string, value cty.Value) cty.Value {
	attributes := state.AsValueMap()
	attributes[name] = value
	return cty.ObjectVal(attributes)
}

// revision is one revision of a release, as state describes it.
type revision struct {
	namespace, name string
	number          int64
	// deployedAt is a Unix time.
	deployedAt int64
}

func revisionIn(state cty.Value) revision {
	metadata := state.GetAttr("metadata")
	r := revision{namespace: state.GetAttr("namespace").AsString(), name: state.GetAttr("name").AsString()}
	r.number, _ = metadata.GetAttr("revision").AsBigFloat().Int64()
	r.deployedAt, _ = metadata.GetAttr("last_deployed").AsBigFloat().Int64()
	return r
}
