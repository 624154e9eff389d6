package webhook

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/recorder"
)

var longText = strings.Repeat("-Xlong ", 60)

// A case without a result has nothing taken out.
var repeatCases = []struct{ name, submitted, first, second, result string }{
	{"appended", `{"args":["a"]}`, `{"args":["a","-v"]}`, `{"args":["a","-v","-v"]}`, `{"args":["a","-v"]}`},
	{"prepended", `{"args":["-e","a"]}`, `{"args":["-e","b","-e","a"]}`, `{"args":["-e","b","-e","b","-e","a"]}`, `{"args":["-e","b","-e","a"]}`},
	{"to a new list", `{}`, `{"l":[{"k":1}]}`, `{"l":[{"k":1},{"k":1}]}`, `{"l":[{"k":1}]}`},
	{"behind another's addition", `{"l":[1]}`, `{"l":[1,2,3]}`, `{"l":[1,2,3,2]}`, `{"l":[1,2,3]}`},
	{"beside a late addition", `{"args":[]}`, `{"args":["--a","1"]}`, `{"args":["--a","1","--a","1","--b","1"]}`, `{"args":["--a","1","--b","1"]}`},
	{"what the client had too", `{"l":["x"]}`, `{"l":["x","x"]}`, `{"l":["x","x","x"]}`, `{"l":["x","x"]}`},
	{"no more often than at first", `{}`, `{"l":["x"]}`, `{"l":["x","x","x"]}`, `{"l":["x","x"]}`},
	{
		"within an added element", `{}`, `{"containers":[{"name":"p","env":[{"name":"A"}]}]}`,
		`{"containers":[{"name":"p","env":[{"name":"A"},{"name":"A"}]}]}`, `{"containers":[{"name":"p","env":[{"name":"A"}]}]}`,
	},
	{
		"a container that a later webhook rewrote", `{"containers":[{"name":"app"}]}`, `{"containers":[{"name":"p","image":"m/p"},{"name":"app"}]}`,
		`{"containers":[{"name":"p","image":"p"},{"name":"p","image":"m/p"},{"name":"app"}]}`, `{"containers":[{"name":"p","image":"m/p"},{"name":"app"}]}`,
	},
	{
		"a sidecar and the app's mount", `{"containers":[{"name":"app"}]}`, `{"containers":[{"name":"app","volumeMounts":[{"mountPath":"/t"}]},{"name":"p"}]}`,
		`{"containers":[{"name":"app","volumeMounts":[{"mountPath":"/t"},{"mountPath":"/t"}]},{"name":"p"},{"name":"p"}]}`,
		`{"containers":[{"name":"app","volumeMounts":[{"mountPath":"/t"}]},{"name":"p"}]}`,
	},
	{"a prefix", `{"a/b":"nginx"}`, `{"a/b":"m.io/nginx"}`, `{"a/b":"m.io/m.io/nginx"}`, `{"a/b":"m.io/nginx"}`},
	{"a suffix", `{"s":"` + longText + `"}`, `{"s":"` + longText + ` -ja"}`, `{"s":"` + longText + ` -ja -ja"}`, `{"s":"` + longText + ` -ja"}`},
	{"a new text", `{}`, `{"s":"-ja"}`, `{"s":"-ja -ja"}`, `{"s":"-ja"}`},

	{"a late flag with the same value", `{"args":[]}`, `{"args":["--a","1"]}`, `{"args":["--a","1","--b","1"]}`, ""},
	{"the same flag with another value", `{"args":[]}`, `{"args":["--a","1"]}`, `{"args":["--a","1","--a","2"]}`, ""},
	{"that flag put in front", `{"args":[]}`, `{"args":["--a","1"]}`, `{"args":["--a","2","--a","1"]}`, ""},
	{"that flag put between", `{"args":["x"]}`, `{"args":["x","--a","1"]}`, `{"args":["x","--a","2","--a","1"]}`, ""},
	{"a copy of the client's own", `{"l":["x"]}`, `{"l":["x","y"]}`, `{"l":["x","y","x"]}`, ""},
	{"a variable with another value", `{}`, `{"env":[{"name":"A","value":"1"}]}`, `{"env":[{"name":"A","value":"1"},{"name":"A","value":"2"}]}`, ""},
	{"moved", `{"l":["b","c"]}`, `{"l":["b","c","a"]}`, `{"l":["a","b","c"]}`, ""},
	{"renewed", `{}`, `{"containers":[{"name":"p","image":"1"}]}`, `{"containers":[{"name":"p","image":"2"}]}`, ""},
	{"removed", `{"l":[1]}`, `{"l":[1,2]}`, `{"l":[1]}`, ""},
	{"a number that grows", `{}`, `{"s":"1000"}`, `{"s":"1000000"}`, ""},
	{"a prefix that the first round did not add", `{"s":"old"}`, `{"s":"m.io/new"}`, `{"s":"m.io/m.io/new"}`, ""},
}

func treeOf(t testing.TB, text string) map[string]any {
	t.Helper()
	var decoded tree
	if err := json.Unmarshal([]byte(text), &decoded); err != nil {
		t.Fatal(err)
	}
	return decoded.fields
}

func TestOnlyRepeatsAreTakenOut(t *testing.T) {
	for _, c := range repeatCases {
		submitted, first := recorder.Snapshot(treeOf(t, c.submitted), testKey), recorder.Snapshot(treeOf(t, c.first), testKey)
		once, patch := withoutRepeats(rounds{submitted, changedParts(submitted, first)}, treeOf(t, c.second))
		if c.result == "" {
			assert.Equal(t, c.name+", steps", len(patch), 0)
		} else {
			assert.Equal(t, c.name, fmt.Sprint(once), fmt.Sprint(treeOf(t, c.result)))
		}
	}
}

// Whatever mix of webhooks adds to a list, the result is that of one call each.
func TestASecondCallOfBlindWebhooksChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		submitted := rapid.SliceOfN(rapid.Map(rapid.SampledFrom([]string{"serve", "-v", "1", "2"}), func(s string) any { return s }), 0, 5).Draw(t, "submitted")
		first := submitted
		var again []func([]any) []any
		for i := range rapid.IntRange(1, 4).Draw(t, "webhooks") {
			added := []any{fmt.Sprint("--w", i), "w"}[:rapid.IntRange(1, 2).Draw(t, "length")]
			webhook := func(list []any) []any { return slices.Concat(list, added) }
			if rapid.Bool().Draw(t, "prepends") {
				webhook = func(list []any) []any { return slices.Concat(added, list) }
			}
			if first = webhook(first); rapid.Bool().Draw(t, "blind") {
				again = append(again, webhook)
			}
		}
		second := first
		for _, webhook := range again {
			second = webhook(second)
		}
		once, _ := withoutRepeats(rounds{map[string]any{"args": submitted}, map[string]any{"args": first}}, map[string]any{"args": second})
		if !jsondiff.Equal(once["args"], first) {
			t.Fatalf("%v, then %v, gives %v", first, second, once["args"])
		}
	})
}
