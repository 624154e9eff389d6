package explain

import (
	"reflect"
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/yaml"
	"pgregory.net/rapid"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/inspect"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
)

var texts = rapid.OneOf(rapid.String(), rapid.StringMatching(`[a-c :#\n|"-]{0,6}`),
	rapid.SampledFrom([]string{"No", "null", "1", "1e3", "~", "a:", "<<", "\x1b[2J", "a\n\u202eb", "a\n b\n", "2026-01-01"}))

func values(depth int) *rapid.Generator[any] {
	choices := []*rapid.Generator[any]{texts.AsAny(), rapid.Bool().AsAny(), rapid.Int64().AsAny()}
	if depth > 0 {
		keys := texts.Filter(func(key string) bool { return key != "<<" }) // The parser merges even a quoted one.
		choices = append(choices, rapid.MapOfN(keys, values(depth-1), 0, 3).AsAny(), rapid.SliceOfN(values(depth-1), 0, 3).AsAny())
	}
	return rapid.OneOf(choices...)
}

func TestTheMarkedObjectIsTheSameYAMLAndPrintable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		content := map[string]any{"spec": values(3).Draw(t, "spec")}
		r := record.Record{Object: record.Subject{APIVersion: "v1", Kind: "Thing", Name: "a"}}
		for _, c := range audit.Changes(schema.Schema{}, map[string]any{"spec": values(3).Draw(t, "before")}, content) {
			e := audit.EntryOf(c)
			e.User = texts.Draw(t, "user")
			r.Entries = append(r.Entries, e)
		}
		text, err := record.Encode(r)
		if err != nil {
			t.Fatal(err)
		}
		object := map[string]any{
			"apiVersion": "v1", "kind": "Thing", "spec": content["spec"],
			"metadata": map[string]any{"name": "a", "annotations": map[string]any{record.Annotation: text}},
		}
		findings := inspect.Inspector{Managers: ownership.DefaultManagers}.Object(object, r)
		inspect.Recover(object, findings)
		x := explanationOf(object, r, nil, findings)
		var out strings.Builder
		var parsed map[string]any
		if err := x.WriteYAML(&out, false); err != nil {
			t.Fatal(err)
		}
		if err := yaml.Unmarshal([]byte(out.String()), &parsed); err != nil || !reflect.DeepEqual(parsed["spec"], content["spec"]) {
			t.Fatalf("%v: %#v from\n%s", err, parsed["spec"], &out)
		}
		if strings.ContainsFunc(out.String(), func(r rune) bool { return r != '\n' && !strconv.IsPrint(r) }) {
			t.Fatalf("not printable: %q", &out)
		}
		if marks := strings.Count(out.String(), " by webhook"); marks != len(r.Entries) {
			t.Fatalf("%d marks for %d entries in\n%s", marks, len(r.Entries), &out)
		}
	})
}
