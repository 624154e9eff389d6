package scenario

import (
	"reflect"
	"strings"
	"testing"

	"sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

func TestParseRefusesWhatWouldGoUnchecked(t *testing.T) {
	const head = "about: a\nterraform: b\n"
	for content, want := range map[string]string{
		"steps: []":                                 "needs about, terraform and steps",
		"steps: [{plan: empty, hide: x}]":           `unknown field "steps[0].hide"`,
		"steps: [{Plan: empty}]":                    `unknown field "steps[0].Plan"`,
		"steps: [{plan: empty, plan: changes}]":     "already set",
		"steps: [{plan: clean}]":                    "want empty or changes",
		"steps: [{apply: fail}]":                    "want ok or fails",
		"steps: [{apply: ok, plan: empty}]":         "exactly one of apply",
		"steps: [{plan: empty, shows: '('}]":        "missing closing )",
		"steps: [{plan: empty, edits: []}]":         "edits need a webhook",
		"steps: [{live: {/a: b}}]":                  "need the scenario's object",
		"steps: [{webhook: 0, edits: []}]":          "no webhook 0",
		"object: c\nsteps: [{patch: {}, as: root}]": "patch needs a manager",

		"steps: [{recorder: stopped}]":                      "want down, up or released",
		"steps: [{deny: null, plan: empty}]":                "exactly one of apply",
		"steps: [{deny: true}]":                             "cannot unmarshal bool",
		"steps: [{plan: empty, unchanged: [/a]}]":           "need the scenario's object",
		"steps: [{recorder: up, released: true}]":           "released and unchanged need",
		"steps: [{apply: ok, stock: true, released: true}]": "runs no hooktrail",
		"steps: [{wait: delete}]":                           "need the scenario's object",
		"steps: [{plan: empty, as: root}]":                  "want deployer, reader",
		"steps: [{plan: empty, exit: 2}]":                   "need hooktrail",
		"steps: [{plan: empty, object: c}]":                 "object needs patch",
		"steps: [{plan: empty, subresource: s}]":            "need patch",
		"steps: [{hooktrail: [a], args: [b]}]":              "need apply or plan",
		"steps: [{recorder: up, dry_runs: 0}]":              "need apply, plan or hooktrail",
		"steps: [{recorder: up, as: reader}]":               "as needs apply",
		"policies: [{}]\nsteps: [{apply: ok}]":              "needs resources and a patch",

		"webhooks: [{edits: [{set: /a, remove: /b}]}]\nsteps: [{apply: ok}]":  "exactly one of set",
		"webhooks: [{edits: [{prefix: /a, value: 1}]}]\nsteps: [{apply: ok}]": "need a string",
	} {
		if _, err := Parse([]byte(head + content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
	}
}

func TestEditsAreIdempotent(t *testing.T) {
	for _, test := range []struct{ edit, before, want string }{
		{`{set: /a/b~1c, value: 1}`, `{}`, `{a: {b/c: 1}}`},
		{`{set: /l/name=b/v, value: 1}`, `{l: [{name: a}, {name: b}]}`, `{l: [{name: a}, {name: b, v: 1}]}`},
		{`{set: /l/0/v, value: 1}`, `{l: [{}, {}]}`, `{l: [{v: 1}, {}]}`},
		{`{set: /a, value: 1, when: /b}`, `{}`, `{}`},
		{`{set: /a, value: 1, when: /b}`, `{b: false}`, `{a: 1, b: false}`},
		{`{set: /a, value: 1, unless: /b}`, `{}`, `{a: 1}`},
		{`{set: /a, value: 1, unless: /b}`, `{b: false}`, `{b: false}`},
		{`{default: /a, value: 1}`, `{}`, `{a: 1}`},
		{`{default: /a, value: 1}`, `{a: 2}`, `{a: 2}`},
		{`{remove: /a}`, `{a: 1, b: 2}`, `{b: 2}`},
		{`{prefix: /a, value: m/}`, `{a: image}`, `{a: m/image}`},
		{`{sort: /l, value: k}`, `{l: [{k: b}, {k: a}]}`, `{l: [{k: a}, {k: b}]}`},
		{`{sort: /l, value: k}`, `{l: [{k: 10}, {k: 9}]}`, `{l: [{k: 9}, {k: 10}]}`},
		{`{append: /l, value: a}`, `{}`, `{l: [a]}`},
		{`{append: /l, value: {k: b}}`, `{l: [{k: a}]}`, `{l: [{k: a}, {k: b}]}`},
		{`{append: /l, value: {name: a, v: 2}}`, `{l: [{name: a, v: 1}]}`, `{l: [{name: a, v: 1}]}`},
		{`{prepend: /l, value: {name: b}}`, `{l: [{name: a}]}`, `{l: [{name: b}, {name: a}]}`},
	} {
		edit, object := decode[Edit](t, test.edit), decode[map[string]any](t, test.before)
		for round := range 2 {
			if err := edit.apply(object); err != nil || !reflect.DeepEqual(object, decode[map[string]any](t, test.want)) {
				t.Errorf("%s on %s, round %d: got %v (error: %v), want %s", test.edit, test.before, round+1, object, err, test.want)
			}
		}
	}
}

func TestStampWritesANewValueEachTime(t *testing.T) {
	object, seen := map[string]any{}, map[any]bool{nil: true}
	for range 2 {
		if err := (Edit{Stamp: "/id"}).apply(object); err != nil || seen[object["id"]] {
			t.Fatalf("got %v (error: %v), want a new value", object, err)
		}
		seen[object["id"]] = true
	}
}

func TestPushAppendsWithoutLooking(t *testing.T) {
	object := map[string]any{}
	for _, want := range []string{`{l: [a]}`, `{l: [a, a]}`} {
		if err := (Edit{Push: "/l", Value: "a"}).apply(object); err != nil || !reflect.DeepEqual(object, decode[map[string]any](t, want)) {
			t.Fatalf("got %v (error: %v), want %s", object, err, want)
		}
	}
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	document, err := yaml.YAMLToJSON([]byte(text))
	if err == nil {
		err = json.UnmarshalCaseSensitivePreserveInts(document, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}
