package jsondiff_test

import (
	"encoding/json"
	"strings"
	"testing"

	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

func parse(t *testing.T, text string) (object map[string]any) {
	t.Helper()
	document, err := yaml.YAMLToJSON([]byte("{" + text + "}"))
	if err == nil {
		err = kjson.Unmarshal(document, &object)
	}
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return object
}

func text(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

func TestDiffNamesScalarsElementsAndOrder(t *testing.T) {
	var got []string
	for _, c := range jsondiff.Diff(
		parse(t, `a: {b: 1, c: "2", gone: x}, l: [{name: a, v: 1}, {name: b}, {name: c}]`),
		parse(t, `a: {b: 2, c: 2, new: {d: {}}}, l: [{name: b}, {name: a, v: 2}, {name: d}], none: []`)) {
		got = append(got, c.Entry().ID())
	}
	want := "changed a.b; removed a.gone; added a.new.d; changed l[name=a].v; added l[name=d]; removed l[name=c]; reordered l"
	if strings.Join(got, "; ") != want {
		t.Errorf("got %s", strings.Join(got, "; "))
	}
}

func TestOnto(t *testing.T) {
	for name, test := range map[string]struct{ before, after, target, want string }{
		"an addition stays in front":        {`l: [a]`, `l: [i, a]`, `l: [b, a]`, `l: [i, b, a]`},
		"an addition stays last":            {`l: [a]`, `l: [a, i]`, `l: [a, b]`, `l: [a, b, i]`},
		"the target wins":                   {`m: {a: 1}`, `m: {a: 2, i: true}`, `m: {a: 3, i: false}`, `m: {a: 3, i: false}`},
		"a map outlives its last own key":   {`m: {a: 1}`, `m: {a: 1, i: 2}`, ``, `m: {i: 2}`},
		"a rewrite keeps its JSON type":     {`q: 2000m`, `q: "3"`, `q: 2000m`, `q: "3"`},
		"a removed object goes whole":       {`v: {hostPath: {path: p}}`, `v: {emptyDir: {}}`, `v: {hostPath: {path: p}}`, `v: {emptyDir: {}}`},
		"a rewrite stays in its place":      {`l: [-a=1]`, `l: [-a=2]`, `l: [-a=1, -b]`, `l: [-a=2, -b]`},
		"a rewrite moves with its original": {`l: [-a=1, -b]`, `l: [-a=2, -b]`, `l: [-b, -a=1]`, `l: [-b, -a=2]`},
		"a rewrite goes with its original":  {`l: [-a=1]`, `l: [-a=2, -i]`, `l: [-a=3]`, `l: [-a=3, -i]`},
		"a less similar element outlives":   {`tolerations: [{key: k, value: v1}]`, `tolerations: [{key: k, value: v2}, {key: k, value: i}]`, ``, `tolerations: [{key: k, value: i}]`},
		"a renamed element goes too":        {`l: [{name: c1}]`, `l: [{name: m-c1}]`, `l: [{name: c2}]`, `l: [{name: c2}]`},
		"an addition outlives a removal":    {`l: [-b=1]`, `l: [-i=1]`, `l: [-b=2]`, `l: [-b=2, -i=1]`},
		"an element is taken over":          {`l: [{name: a}]`, `l: [{name: a}, {name: i, v: 1}]`, `l: [{name: i}, {name: a}]`, `l: [{name: i}, {name: a}]`},
		"an order takes in a new element":   {`l: [b, a]`, `l: [a, b]`, `l: [b, c, a]`, `l: [a, b, c]`},
		"the target's own order wins":       {`l: [b, a, c]`, `l: [a, b, c]`, `l: [c, b, a]`, `l: [c, b, a]`},
		"a change follows its element":      {`l: [{name: a}]`, `l: [{name: a, v: 1}]`, `l: [{name: b}, {name: a}]`, `l: [{name: b}, {name: a, v: 1}]`},
		"tolerations may share their key":   {``, `tolerations: [{key: k, value: i}]`, `tolerations: [{key: k, value: a}]`, `tolerations: [{key: k, value: a}, {key: k, value: i}]`},
		"alike elements are not mixed":      {`l: [{host: b, s: 1, p: x, q: z}]`, `l: [{host: i, s: 4, p: x, q: z}]`, `l: [{host: b, s: 2, p: x, q: z}]`, `l: [{host: b, s: 2, p: x, q: z}, {host: i, s: 4, p: x, q: z}]`},
		"ports of two protocols stay apart": {``, `l: [{port: 53, protocol: UDP}]`, `l: [{port: 53}]`, `l: [{port: 53}, {port: 53, protocol: UDP}]`},
	} {
		before, after := parse(t, test.before), parse(t, test.after)
		d := jsondiff.Between(before, after)
		if got := d.Onto(parse(t, test.target), jsondiff.LayAll); !jsondiff.Equal(got, parse(t, test.want)) {
			t.Errorf("%s: got %s, want {%s}", name, text(got), test.want)
		}
		if got := d.Onto(before, jsondiff.LayAll); !jsondiff.Equal(got, after) {
			t.Errorf("%s: the delta does not lead to the later tree, but to %s", name, text(got))
		}
		var entries []record.Entry
		for _, c := range d.Changes {
			entries = append(entries, c.Entry())
		}
		for _, f := range (record.Record{Entries: entries}).Check(after, nil) {
			if f.State != record.Matches {
				t.Errorf("%s: the entry %q does not hold in the later tree", name, f.ID())
			}
		}
	}
}

func TestSlotsAgreeAcrossVersions(t *testing.T) {
	d := jsondiff.Between(parse(t, `l: [{name: a}]`), parse(t, `l: [{name: a, env: [{name: I, v: 1}]}]`))
	target := parse(t, `l: [{name: b}, {name: a}]`)
	again := jsondiff.Between(target, parse(t, `l: [{name: p}, {name: b}, {name: a, env: [{name: J}, {name: I, v: 2}]}]`))
	if got, want := d.Sites(target)[d.Changes[0]].Slot, again.Changes[2].Slot; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEqualTellsTypesApartAndAlikeDoesNot(t *testing.T) {
	for _, test := range []struct {
		a, b         any
		equal, alike bool
	}{
		{int64(1), 1.0, true, true},
		{int64(1), "1", false, true},
		{"true", true, false, true},
		{"", nil, false, false},
		{int64(0), map[string]any{}, false, false},
		{[]any{"a"}, []any{"a", "b"}, false, false},
		{map[string]any{"creationTimestamp": nil}, map[string]any{"annotations": "new"}, false, false},
	} {
		if jsondiff.Equal(test.a, test.b) != test.equal || jsondiff.Alike(test.a, test.b) != test.alike || jsondiff.Equal(test.b, test.a) != test.equal {
			t.Errorf("%#v and %#v", test.a, test.b)
		}
	}
}
