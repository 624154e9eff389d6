package kubernetes

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/assert"
)

func TestIgnoreChangesCoversWhatItCoversInTerraform(t *testing.T) {
	x, y := cty.StringVal("x"), cty.StringVal("y")
	labels := func(entries map[string]cty.Value) cty.Value {
		if entries == nil {
			return cty.ObjectVal(map[string]cty.Value{"labels": cty.NullVal(cty.Map(cty.String))})
		}
		return cty.ObjectVal(map[string]cty.Value{"labels": cty.MapVal(entries)})
	}
	args := func(elements ...cty.Value) cty.Value {
		return cty.ObjectVal(map[string]cty.Value{"args": cty.ListVal(elements)})
	}
	one, two := labels(map[string]cty.Value{"a": x}), labels(map[string]cty.Value{"a": x, "b": x})
	labelsPath, argsPath := cty.GetAttrPath("labels"), cty.GetAttrPath("args")
	for name, test := range map[string]struct {
		a, b    cty.Value
		ignored cty.Path
		want    bool
	}{
		"all":                       {one, two, cty.Path{}, true},
		"the map":                   {one, two, labelsPath, true},
		"the added key":             {one, two, labelsPath.IndexString("b"), true},
		"the removed key":           {two, one, labelsPath.IndexString("b"), true},
		"another key":               {one, two, labelsPath.IndexString("a"), false},
		"the key of a null map":     {labels(nil), one, labelsPath.IndexString("a"), true},
		"another attribute":         {one, two, argsPath, false},
		"a longer list":             {args(x), args(x, y), argsPath, true},
		"the element that is added": {args(x), args(x, y), argsPath.IndexInt(1), false},
		"the changed element":       {args(x, x), args(x, y), argsPath.IndexInt(1), true},
		"another element":           {args(x, x), args(x, y), argsPath.IndexInt(0), false},
	} {
		assert.Equal(t, name, differsOnlyUnder([]cty.Path{test.ignored}, nil, test.a, test.b), test.want)
	}
}
