package manifest_test

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	kubeschema "github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/manifest"
	"github.com/hooktrail/hooktrail/record"
)

// value evaluates HCL, in which unknown is an unknown string and unset a null one.
func value(t *testing.T, text string) cty.Value {
	t.Helper()
	expression, problems := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	v, problems := expression.Value(&hcl.EvalContext{Variables: map[string]cty.Value{
		"unknown": cty.UnknownVal(cty.String), "unset": cty.NullVal(cty.String),
	}})
	if problems.HasErrors() {
		t.Fatal(problems)
	}
	return v
}

func TestSpellingIsRestoredOnlyWhereItMeansTheSame(t *testing.T) {
	object := func(kind, spec string) map[string]any {
		return manifest.Object(value(t, fmt.Sprintf(`{apiVersion = "v1", kind = %q, spec = %s}`, kind, spec)))
	}
	for name, test := range map[string]struct{ kind, written, live, want string }{
		"a quantity":              {"Pod", `{overhead = {cpu = "1000m"}}`, `{overhead = {cpu = "1"}}`, `{overhead = {cpu = "1000m"}}`},
		"another quantity":        {"Pod", `{overhead = {cpu = "1000m"}}`, `{overhead = {cpu = "2"}}`, `{overhead = {cpu = "2"}}`},
		"text like a quantity":    {"Pod", `{hostname = "1000m"}`, `{hostname = "1"}`, `{hostname = "1"}`},
		"a dropped false":         {"Pod", `{hostPID = false, volumes = []}`, `{}`, `{hostPID = false, volumes = []}`},
		"a flag turned on":        {"Pod", `{hostPID = false}`, `{hostPID = true}`, `{hostPID = true}`},
		"a false that is kept":    {"Pod", `{hostUsers = false}`, `{}`, `{}`},
		"a custom resource's own": {"Widget", `{enabled = false, allowed = []}`, `{}`, `{}`},
	} {
		got := manifest.Schema{API: kubeschema.Of(object(test.kind, "{}"))}.AsWritten(object(test.kind, test.live), object(test.kind, test.written))
		if want := object(test.kind, test.want); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestConformFillsUnknownsAndNamesContradictions(t *testing.T) {
	got, contradictions := manifest.Schema{API: keyed}.Conform(
		value(t, `{a = "1", b = unknown, c = [{name = "x", d = unknown}], e = unset}`),
		value(t, `{a = "2", b = "b", c = [{name = "y", d = "y"}, {name = "x", d = "x"}], e = unset}`))
	if want := value(t, `{a = "1", b = "b", c = [{name = "x", d = "x"}], e = unset}`); !got.RawEquals(want) || fmt.Sprint(contradictions) != "[a c]" {
		t.Errorf("got %#v with %v", got, contradictions)
	}
}

func TestSettled(t *testing.T) {
	for _, test := range []struct {
		planned, prior string
		want           bool
	}{
		{`{a = "1", b = unknown}`, `{a = "1", b = unset, c = unset}`, true},
		{`{b = unknown}`, `{b = "set by hand"}`, false},
		{`{a = "1"}`, `{a = "1", c = false}`, false},
		{`{a = []}`, `{a = unset}`, false},
		{`{a = {}}`, `{}`, false},
		{`{a = false}`, `{a = "false"}`, false},
		{`{a = [1]}`, `{a = ["1"]}`, false},
	} {
		if got := (manifest.Schema{}).Settled(value(t, test.planned), value(t, test.prior)); got != test.want {
			t.Errorf("%s over %s: got %t", test.planned, test.prior, got)
		}
	}
}

func TestStateHoldsOnlyTheVeryObject(t *testing.T) {
	const state = `{spec = {port = "80", text = "1", size = 2, list = [{a = "x", b = unset}], block = {c = unset}, free = {}, none = unset}}`
	isPort := func(path record.Path) bool { return path.Last().Field == "port" }
	for change, holds := range map[string]bool{
		`{}`: true, `{port = 80}`: true, `{block = {}}`: true,
		`{port = 81}`: false, `{text = 1}`: false, `{size = "2"}`: false, `{size = unset}`: false, `{none = ""}`: false, `{new = {}}`: false,
		`{free = unset}`: false, `{free = []}`: false, `{block = {c = "x"}}`: false, `{list = []}`: false, `{list = [{a = "x"}, {a = "x"}]}`: false,
	} {
		live := manifest.Object(value(t, state))
		for name, field := range value(t, change).AsValueMap() {
			live["spec"].(map[string]any)[name] = manifest.Object(cty.ObjectVal(map[string]cty.Value{name: field, "_": cty.True}))[name]
		}
		if got := manifest.Holds(value(t, state), live, isPort); got != holds {
			t.Errorf("with %s: got %t", change, got)
		}
	}
}

func TestANewFieldInTheSchemaShows(t *testing.T) {
	const state = `{spec = {a = "x", b = unset, list = [{c = "x", d = unset}], free = {mine = 1}}}`
	for sample, isSame := range map[string]bool{
		`{spec = {a = unset, b = "y", list = [], free = {theirs = 2}}}`:                      true,
		`{spec = {a = "x", b = unset, new = unset, list = [], free = {}}}`:                   false,
		`{spec = {a = "x", b = unset, list = [{c = "x", d = "y", new = unset}], free = {}}}`: false,
	} {
		if got := manifest.HasSchemaOf(value(t, state), value(t, sample)); got != isSame {
			t.Errorf("beside %s: got %t", sample, got)
		}
	}
}

func TestOnlyAnotherElementsDefaultsAreUnknown(t *testing.T) {
	prior := manifest.Object(value(t, `{l = [{name = "a", same = "1", own = "a", source = {mode = "1"}}, {name = "b", same = "1", own = "b"}]}`))
	const carried = `same = "1", own = "a", none = unset, source = {mode = "1"}`
	for written, want := range map[string]string{
		"a": carried,
		"b": `same = "1", own = unknown, none = unset, source = {mode = unknown}`,
		"c": `same = unknown, own = unknown, none = unset, source = {mode = unknown}`,
	} {
		object := func(fields string) cty.Value {
			return value(t, fmt.Sprintf(`{l = [{name = %q, %s}]}`, written, fields))
		}
		if got := (manifest.Schema{API: keyed}).Unshifted(object(carried), manifest.Object(object("")), prior); !got.RawEquals(object(want)) {
			t.Errorf("element %s: got %#v", written, got)
		}
	}
}
