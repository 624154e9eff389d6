package record_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/record"
)

func tree(t *testing.T, text string) any {
	t.Helper()
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return value
}

func TestDecodeRefusesWhatItCannotTrust(t *testing.T) {
	entry := func(fields string) string {
		return `{"version":1,"object":{"apiVersion":"v1","kind":"ConfigMap","name":"a"},"entries":[{` + fields + `}]}`
	}
	const valid = `"path":["data","a"],"op":"added","by":"webhook","how":"observed","digest":"x"`
	if _, err := record.Decode(entry(valid)); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]error{
		`{"version":3,"entries":"another shape"}`: record.ErrUnknownVersion,
		``:                                   record.ErrDamaged,
		`null`:                               record.ErrDamaged,
		`{"version":1}`:                      record.ErrDamaged,
		entry(valid)[:100]:                   record.ErrDamaged,
		entry(valid + `,"op":"moved"`):       record.ErrDamaged,
		entry(valid + `,"by":"me"`):          record.ErrDamaged,
		entry(valid + `,"how":""`):           record.ErrDamaged,
		entry(valid + `,"path":[]`):          record.ErrDamaged,
		entry(valid + `,"path":["a",{}]`):    record.ErrDamaged,
		entry(valid + `,"path":[{"a":"b"}]`): record.ErrDamaged,
		entry(valid + `,"digest":""`):        record.ErrDamaged,
		entry(valid + `,"seal":"x"`):         record.ErrDamaged,
		entry(valid + `,"fields":[1]`):       record.ErrDamaged,
		entry(valid) + strings.Repeat(" ", record.MaxSize): record.ErrDamaged,
	} {
		if r, err := record.Decode(text); !errors.Is(err, want) || len(r.Entries) > 0 {
			t.Errorf("%.200s: got %d entries and %v, want %v", text, len(r.Entries), err, want)
		}
	}
}

func TestIsAbout(t *testing.T) {
	named := record.Subject{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "app"}
	generated := record.Subject{APIVersion: "v1", Kind: "Pod", Namespace: "shop", GenerateName: "job-"}
	for _, test := range []struct {
		own, other record.Subject
		want       bool
	}{
		{named, record.Subject{APIVersion: "apps/v2", Kind: "Deployment", Namespace: "shop", Name: "app"}, true},
		{named, record.Subject{APIVersion: "apps/v1", Kind: "ReplicaSet", Namespace: "shop", Name: "app"}, false},
		{named, record.Subject{APIVersion: "other/v1", Kind: "Deployment", Namespace: "shop", Name: "app"}, false},
		{named, record.Subject{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "copy", Name: "app"}, false},
		{named, record.Subject{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "app2"}, false},
		{generated, record.Subject{APIVersion: "v1", Kind: "Pod", Namespace: "shop", Name: "job-x7k2p"}, true},
		{generated, record.Subject{APIVersion: "v1", Kind: "Pod", Namespace: "shop", Name: "web-x7k2p"}, false},
	} {
		if got := (record.Record{Object: test.own}).IsAbout(test.other); got != test.want {
			t.Errorf("%v about %v: got %t", test.own, test.other, got)
		}
	}
}

func TestWhatDigestsTellApart(t *testing.T) {
	for _, test := range []struct {
		a, b            string
		byText, exactly bool
	}{
		{`{"a":1,"b":null}`, `{"a":1.0}`, true, true},
		{`{"a":1}`, `{"a":"1"}`, true, false},
		{`{"a":1,"podSelector":{}}`, `{"a":1}`, true, false},
		{`{"a":1,"from":[]}`, `{"a":1}`, true, false},
		{`{"a":1,"b":false}`, `{"a":1}`, false, false},
		{`{"verbs":["a","b"]}`, `{"verbs":["b","a"]}`, false, false},
		{`["ab","c"]`, `["a","bc"]`, false, false},
		{`[{"a":1}]`, `[{"a":1},{}]`, false, false},
	} {
		a, b := tree(t, test.a), tree(t, test.b)
		if byText, exactly := record.Sum(a) == record.Sum(b), record.ExactSum(a) == record.ExactSum(b); byText != test.byText || exactly != test.exactly {
			t.Errorf("%s and %s: equal by text %t, exactly %t", test.a, test.b, byText, exactly)
		}
	}
	long := strings.Repeat("x", 300)
	if short := record.Abridge(long); len(short) > 50 || record.Sum(short) != record.Sum(long) || record.Abridge(short) == short {
		t.Errorf("the abridged string %q must digest like the long one, and differ from a literal of itself", short)
	}
}

func TestPathsPrintSafelyAndMatchThemselves(t *testing.T) {
	for want, path := range map[string]record.Path{
		`spec.containers[name=proxy].image`:      {{Field: "spec"}, {Field: "containers"}, {Key: "name", Value: "proxy"}, {Field: "image"}},
		`metadata.labels["example.com/team"]`:    record.FieldPath("metadata", "labels", "example.com/team"),
		`metadata.finalizers[=example.com/mine]`: {{Field: "metadata"}, {Field: "finalizers"}, {Key: record.ByValue, Value: "example.com/mine"}},
		`args[#ab-_:1]`:                          {{Field: "args"}, {Key: record.ByContent, Value: "ab-_:1"}},
		`["\x1b[2J"][name="a]\"\n"]`:             {{Field: "\x1b[2J"}, {Key: "name", Value: "a]\"\n"}},
	} {
		pattern, err := record.ParsePattern(want)
		if got := path.String(); got != want || err != nil || !pattern.Matches(path) || pattern.Matches(path[:len(path)-1]) {
			t.Errorf("got %s (%v), want %s, matching the path and not its parent", got, err, want)
		}
	}
}

func TestPatterns(t *testing.T) {
	path := record.Path{{Field: "spec"}, {Field: "containers"}, {Key: "name", Value: "app"}, {Field: "env"}, {Key: "name", Value: "OTEL_A"}}
	for text, want := range map[string]bool{
		`spec`: true, `spec.containers[*].env[name=OTEL_*]`: true, `**.env`: true, `["spec"].*`: true,
		`spe`: false, `spec.containers.env`: false, `**.env[name=*_B]`: false, `spec.containers[key=app]`: false,
	} {
		if pattern, err := record.ParsePattern(text); err != nil || pattern.Matches(path) != want {
			t.Errorf("%s: want %t (%v)", text, want, err)
		}
	}
	for _, text := range []string{``, `spec.`, `a[0]`, `a["b]`, `labels.example.com/team`} {
		if _, err := record.ParsePattern(text); err == nil {
			t.Errorf("%q: accepted", text)
		}
	}
}

func TestAnElementOfAListWithoutKeysHoldsOnlyInThatList(t *testing.T) {
	stored, _ := tree(t, `["-e","a","-e","i"]`).([]any)
	entry := record.Entry{
		Path: record.Path{{Field: "args"}, record.Steps("args", stored)[3]}, Op: record.Added, By: record.Webhook,
		Digest: record.Sum("i"), Exact: record.ExactSum("i"), List: record.ExactSum(stored),
	}
	for list, want := range map[string]record.State{
		`["-e","a","-e","i"]`: record.Matches, `["-e","i","-e","a"]`: record.ListChanged, `["-e","a","-e","i",{}]`: record.ListChanged, `["-e","a"]`: record.Differs,
	} {
		if got := (record.Record{Entries: []record.Entry{entry}}).Check(map[string]any{"args": tree(t, list)}, nil)[0].State; got != want {
			t.Errorf("%s: got %s, want %s", list, got, want)
		}
	}
}
