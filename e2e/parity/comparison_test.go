package parity

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/hooktrail/hooktrail/internal/assert"
)

// The differential test passes when it finds nothing, so these tests show that its comparisons can find something.

func TestSnapshotsDifferByType(t *testing.T) {
	snapshot := func(value any) map[string]leaves {
		return map[string]leaves{"a": newAliases([]byte("ca")).flatten(map[string]any{"x": value})}
	}
	values := []any{nil, false, "false", 0, "0", "", []any{}, map[string]any{}, []any{nil}}
	for i, plain := range values {
		for j, wrapped := range values {
			if differs := len(compareSnapshots(snapshot(plain), snapshot(wrapped))) > 0; differs != (i != j) {
				t.Errorf("%#v and %#v: differ = %t", plain, wrapped, differs)
			}
		}
	}
}

func TestAliasesTellAReplacementFromItsOriginal(t *testing.T) {
	const first, second = "11111111-1111-1111-1111-111111111111", "22222222-2222-2222-2222-222222222222"
	aliases := newAliases([]byte("ca"))
	for _, uid := range []types.UID{first, first, second} {
		var object unstructured.Unstructured
		object.SetKind("Node")
		object.SetName("a")
		object.SetUID(uid)
		aliases.learn(&object)
	}
	assert.Equal(t, "leaves", aliases.flatten([]any{first, second}), leaves{"[0]": `"<uid of Node a #1>"`, "[1]": `"<uid of Node a #2>"`})
}

func TestPlanComparison(t *testing.T) {
	update := func(after leaves) plan {
		before := leaves{"spec.a": "1", "spec.b": "1"}
		return plan{"r": {action: "update", before: before, after: after, paths: differingPaths(before, after)}}
	}
	one, both := update(leaves{"spec.a": "2", "spec.b": "1"}), update(leaves{"spec.a": "2", "spec.b": "2"})
	vague := update(leaves{"spec": unknown})
	repaired := update(leaves{"spec.a": "2", "spec.b": "1", "metadata[0].generation": unknown})
	pathsOf := func(differences []difference) (paths []string) {
		for _, d := range differences {
			paths = append(paths, d.path)
		}
		return paths
	}
	for name, test := range map[string]struct {
		differences []difference
		want        []string
	}{
		"fewer paths":              {excess(both, one), nil},
		"known in place of vague":  {excess(vague, one), nil},
		"the version's repair":     {excess(one, repaired), nil},
		"a further resource":       {excess(nil, one), []string{"(action)", "spec.a"}},
		"a further path":           {excess(one, both), []string{"spec.b"}},
		"another value":            {excess(one, update(leaves{"spec.a": "3", "spec.b": "1"})), []string{"spec.a"}},
		"vague in place of known":  {excess(one, vague), []string{"spec"}},
		"a hidden edit":            {hiddenEdits(nil, both, one), []string{"spec.b"}},
		"a diff before the edits":  {hiddenEdits(one, one, nil), nil},
		"an edit beside that diff": {hiddenEdits(one, both, nil), []string{"spec.b"}},
	} {
		assert.Equal(t, name, pathsOf(test.differences), test.want)
	}
}
