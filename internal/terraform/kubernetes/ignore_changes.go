package kubernetes

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/typed"
	"github.com/hooktrail/hooktrail/record"
)

// ignoreChanges returns the paths that ignore_changes lists for this resource. An object without injections needs none.
func (c *call) ignoreChanges(e injection.Explanation) []cty.Path {
	if len(e.All.Changes) == 0 || c.filter.options.IgnoreChanges == nil {
		return nil
	}
	return c.filter.options.IgnoreChanges(c.typeName, record.SubjectOf(e.Live))
}

// splitIgnored sets apart the injections that lie under the paths of ignore_changes. They cause no diff, so they are
// not hidden, and references get them as under plain Terraform. Without returns the state with some injections hidden.
//
// A manifest has no need of this, because its provider shows a difference in the object whatever ignore_changes says.
func splitIgnored(all jsondiff.Delta, paths []cty.Path, state cty.Value, without func(jsondiff.Delta) cty.Value) (toHide jsondiff.Delta, ignored []*jsondiff.Change) {
	if len(paths) == 0 {
		return all, nil
	}
	for _, change := range all.Changes {
		visible := without(all.Only(func(c *jsondiff.Change) bool { return c == change }))
		if !visible.RawEquals(state) && differsOnlyUnder(paths, nil, state, visible) {
			ignored = append(ignored, change)
		}
	}
	return all.Only(func(c *jsondiff.Change) bool { return !slices.Contains(ignored, c) }), ignored
}

// confirmedIgnored returns the places at which a plan's configuration has the value from state, as ignore_changes makes it.
// A refresh may have gone by another block's list, and that must not keep this block's own change from the cluster.
func confirmedIgnored(places []injection.Place, prior, configured map[string]any) []injection.Place {
	inPrior, inConfigured := record.NewLocator(prior), record.NewLocator(configured)
	return slices.DeleteFunc(slices.Clone(places), func(place injection.Place) bool {
		_, was := inPrior.Locate(place.Path)
		_, is := inConfigured.Locate(place.Path)
		return !jsondiff.Equal(was, is)
	})
}

// differsOnlyUnder reports whether two values at a path differ only under the ignored paths. As in
// Terraform, a path can cover a key that only one map has, but not an element that only one list has.
//
//	a {labels: {x: 1}, env: [A]}    b {labels: {}, env: []}
//	[labels["x"], env]              true
//	[labels["x"], env[0]]           false
//
// See processIgnoreChangesIndividual in https://github.com/hashicorp/terraform/blob/v1.15.5/internal/terraform/node_resource_abstract_instance.go.
func differsOnlyUnder(ignored []cty.Path, path cty.Path, a, b cty.Value) bool {
	if a.RawEquals(b) || slices.ContainsFunc(ignored, path.Equals) {
		return true
	}
	switch of := a.Type(); {
	case of.IsMapType():
		inA, inB := typed.Entries(a), typed.Entries(b)
		for key := range sets.KeySet(inA).Union(sets.KeySet(inB)) {
			if !inA[key].RawEquals(inB[key]) && !slices.ContainsFunc(ignored, path.IndexString(key).Equals) {
				return false
			}
		}
	case a.IsNull() || b.IsNull():
		return false
	case of.IsObjectType():
		for name := range of.AttributeTypes() {
			if !differsOnlyUnder(ignored, path.GetAttr(name), a.GetAttr(name), b.GetAttr(name)) {
				return false
			}
		}
	case of.IsListType() && a.LengthInt() == b.LengthInt():
		for i, element := range a.AsValueSlice() {
			if !differsOnlyUnder(ignored, path.IndexInt(i), element, b.Index(cty.NumberIntVal(int64(i)))) {
				return false
			}
		}
	default:
		return false
	}
	return true
}
