package jsondiff_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	kjson "k8s.io/apimachinery/pkg/util/json"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
)

func TestMain(m *testing.M) { assert.SeededMain(m, 1000) }

// container has the keyed lists env and ports, and the lists args and resizePolicy without keys.
var container = schema.Of(map[string]any{"apiVersion": "v1", "kind": "Pod"}).Member("spec").Member("containers").Element()

func parse(t *testing.T, text string) (object map[string]any) {
	t.Helper()
	document, err := yaml.YAMLToJSON([]byte("{" + text + "}"))
	assert.NoError(t, err)
	assert.NoError(t, kjson.Unmarshal(document, &object))
	return object
}

func text(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

func TestDiffGoesByTheSchemasKeys(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{`m: {b: 1, c: "2", gone: x}`, `m: {b: 2, c: 2, new: {}}`, "changed m.b; changed m.c; removed m.gone; added m.new"},
		{`env: [{name: a, value: p}, {name: b}, {name: c}]`, `env: [{name: b}, {name: a, value: q}, {name: d}]`,
			"changed env[name=a].value; added env[name=d]; removed env[name=c]; reordered env"},
		{`ports: [{name: a, containerPort: 53}]`, `ports: [{name: b, containerPort: 53, protocol: TCP}]`, "changed ports[name=b].name; added ports[name=b].protocol"},
		{`ports: [{name: a, containerPort: 53}]`, `ports: [{name: a, containerPort: 53, protocol: UDP}]`, "added ports[name=a]; removed ports[name=a]"},
		{`args: [a, b]`, `args: [b, a]`, "changed args"},
		{`free: [{name: a}]`, `free: [{name: a}, {}]`, "changed free"},
	} {
		var got []string
		for _, change := range jsondiff.Diff(container, parse(t, c.before), parse(t, c.after)).Changes {
			got = append(got, string(change.Op)+" "+change.Path.String())
		}
		assert.Equal(t, c.after, strings.Join(got, "; "), c.want)
	}
}

func TestOnlyLeavesTheOtherChangesAlone(t *testing.T) {
	delta := jsondiff.Diff(container, parse(t, `env: [{name: a}, {name: b}]`), parse(t, `env: [{name: c}, {name: b}, {name: a}], m: {k: v}, new: {k: v}`))
	// A typed resource's object has an empty block in place of one that holds only false.
	target := parse(t, `env: [{name: c}, {name: b}, {name: a}], m: {k: v}, new: {}`)
	for path, want := range map[string]string{
		"env":         `env: [{name: c}, {name: a}, {name: b}], m: {k: v}, new: {}`,
		"env[name=c]": `env: [{name: b}, {name: a}], m: {k: v}, new: {}`,
		"m.k":         `env: [{name: c}, {name: b}, {name: a}], new: {}`,
		"nothing":     `env: [{name: c}, {name: b}, {name: a}], m: {k: v}, new: {}`,
	} {
		only := delta.Only(func(c *jsondiff.Change) bool { return c.Path.String() == path })
		undone := only.Edit(target, nil, func(c *jsondiff.Change, _ jsondiff.Site) any { return c.Before })
		assert.Equal(t, path, text(undone), text(parse(t, want)))
	}
}

func TestApplyToAThirdVersion(t *testing.T) {
	for name, c := range map[string]struct{ before, after, target, want string }{
		"an addition stays in front":      {`args: [a]`, `args: [i, a]`, `args: [b, a]`, `args: [i, b, a]`},
		"an addition stays last":          {`args: [a]`, `args: [a, i]`, `args: [a, b]`, `args: [a, b, i]`},
		"one in the middle goes":          {`args: [a, b]`, `args: [a, i, b]`, `args: [a, c]`, `args: [a, c]`},
		"a rewrite goes":                  {`args: [a, b]`, `args: [a, b2]`, `args: [c, b]`, `args: [c, b]`},
		"a flag keeps its value":          {`args: [-a]`, `args: [-a, -p, "80"]`, `args: [-a, -q, "80"]`, `args: [-a, -q, "80", -p, "80"]`},
		"a flag is taken over":            {`args: [-a]`, `args: [-a, -p, "80"]`, `args: [-p, "80", -a]`, `args: [-p, "80", -a]`},
		"the target wins":                 {`m: {a: 1}`, `m: {a: 2, i: true}`, `m: {a: 3, i: false}`, `m: {a: 3, i: false}`},
		"a map outlives its last own key": {`m: {a: 1}`, `m: {a: 1, i: 2}`, ``, `m: {i: 2}`},
		"a removed object goes whole":     {`v: {p: {path: p}}`, `v: {e: {}}`, `v: {p: {path: p}}`, `v: {e: {}}`},
		"an element is taken over":        {`env: [{name: a}]`, `env: [{name: a}, {name: i, value: v}]`, `env: [{name: i}, {name: a}]`, `env: [{name: i}, {name: a}]`},
		"a change follows its element":    {`env: [{name: a}]`, `env: [{name: a, value: v}]`, `env: [{name: b}, {name: a}]`, `env: [{name: b}, {name: a, value: v}]`},
		"two protocols stay apart": {
			``, `ports: [{containerPort: 53, protocol: UDP}]`, `ports: [{containerPort: 53}]`, `ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]`,
		},
	} {
		got := jsondiff.Diff(container, parse(t, c.before), parse(t, c.after)).Apply(parse(t, c.target), nil)
		assert.Equal(t, name, text(got), text(parse(t, c.want)))
	}
}

func anyContainer(t *rapid.T) map[string]any {
	word := rapid.SampledFrom([]any{"-e", "a", "b", int64(1), "1", map[string]any{}})
	list := func(element func() any) []any {
		elements := make([]any, rapid.IntRange(0, 4).Draw(t, "length"))
		for i := range elements {
			elements[i] = element()
		}
		return elements
	}
	anyWord := func() any { return word.Draw(t, "word") }
	object := map[string]any{
		"args": list(anyWord), "m": map[string]any{fmt.Sprint(anyWord()): anyWord()},
		"env": list(func() any {
			return map[string]any{"name": rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "name"), "value": anyWord()}
		}),
	}
	delete(object, rapid.SampledFrom([]string{"args", "env", "m", ""}).Draw(t, "missing"))
	return object
}

func TestADeltaAndItsPairLeadFromOneObjectToTheOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after := anyContainer(t), anyContainer(t)
		whole := jsondiff.Diff(container, before, after)
		sent, stored := whole.Pair()
		for name, d := range map[string]jsondiff.Delta{"the delta": whole, "its pair": jsondiff.Diff(container, sent, stored)} {
			forth := d.Edit(before, after, func(c *jsondiff.Change, _ jsondiff.Site) any { return c.After })
			if left := jsondiff.Diff(container, forth, after).Changes; len(left) > 0 && text(left[0].After) != "[]" && text(left[0].Before) != "[]" {
				t.Fatalf("%s leads from %s to %s, not %s", name, text(before), text(forth), text(after))
			}
		}
	})
}

func TestEqualTellsTypesApartAndCoversDoesNot(t *testing.T) {
	for _, c := range []struct {
		whole, part   any
		equal, covers bool
	}{
		{int64(1), 1.0, true, true},
		{int64(1), "1", false, true},
		{"", nil, false, false},
		{map[string]any{"a": "b"}, map[string]any{}, false, true},
		{[]any{"a", "b"}, []any{"a"}, false, false},
		{[]any{map[string]any{}}, []any{}, false, false},
	} {
		if jsondiff.Equal(c.whole, c.part) != c.equal || jsondiff.Covers(c.whole, c.part) != c.covers {
			t.Errorf("%#v and %#v", c.whole, c.part)
		}
	}
}
