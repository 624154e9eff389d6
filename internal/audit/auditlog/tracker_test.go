package auditlog_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/auditlog"
	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	kubeschema "github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
)

func parse[T any](text string) (value T) {
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		panic(err)
	}
	return value
}

// event is a line of the log in which webhooks a, b and so on each sent a patch.
func event(verb string, code int, object string, patches ...string) string {
	encode := func(value any) string {
		text, _ := json.Marshal(value)
		return string(text)
	}
	annotations := map[string]string{}
	for i, patch := range patches {
		key, name := fmt.Sprintf(".webhook.admission.k8s.io/round_0_index_%d", i+9), string(rune('a'+i))
		annotations["mutation"+key] = encode(map[string]any{"configuration": name, "mutated": true})
		annotations["patch"+key] = encode(map[string]any{"configuration": name, "patch": parse[any](patch)})
	}
	return encode(map[string]any{
		"auditID": "1", "verb": verb, "responseStatus": map[string]int{"code": code}, "requestObject": parse[any](object), "annotations": annotations,
		"objectRef": map[string]string{"resource": "namespaces", "namespace": "app", "name": "app"},
	}) + "\n"
}

// witnessed adds the recorder's call to an event, with its list of what the write brought.
func witnessed(line, injected string) string {
	const name = "record.hooktrail.admission.kubernetes.io"
	call := fmt.Sprintf(`{"configuration":"zz","webhook":%q,"mutated":true}`, name)
	return strings.Replace(line, `"annotations":{`,
		fmt.Sprintf(`"annotations":{"mutation.webhook.admission.k8s.io/round_0_index_99":%q,%q:%q,`, call, name+"/injected", injected), 1)
}

func TestAttribution(t *testing.T) {
	const (
		setK     = "[{op: add, path: /m/k, value: v}]"
		setOther = "[{op: add, path: /m/other, value: v}]"
		wholeMap = "[{op: replace, path: /m, value: {k: v, other: v}}]"
	)
	keyed := kubeschema.Defined(nil, parse[map[string]any]("properties: {l: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name]}}"))
	for name, c := range map[string]struct{ before, after, log, source string }{
		"a default shows in a coarse patch": {
			"m: {k: default}", "m: {k: v}",
			event("create", 201, "{}", "[{op: add, path: /m, value: {k: default}}]", setK), "webhook b",
		},
		"two edit one element": {
			"", "l: [{name: p, image: two}]",
			event("create", 201, "{}", "[{op: add, path: /l, value: [{name: p, image: one}]}]", "[{op: replace, path: /l/0/image, value: two}]"), "webhook a, then b",
		},
		"reordered": {
			"l: [{name: p}, {name: q}]", "l: [{name: q}, {name: p}]",
			event("update", 200, "l: [{name: p}, {name: q}]", setOther, "[{op: move, from: /l/1, path: /l/0}]"), "webhook b",
		},
		"the log has another value":         {"", "m: {k: later}", event("create", 201, "{}", setK), "webhook"},
		"a failed write":                    {"", "m: {k: v}", event("create", 409, "{}", setK), "webhook"},
		"an earlier namesake":               {"", "m: {k: v}", event("create", 201, "{}", setK) + event("create", 201, "{}", setOther), "webhook"},
		"a patch":                           {"", "m: {k: v}", event("patch", 200, "{}", setOther, setK, wholeMap), "webhook b"},
		"a patch carries it along":          {"", "m: {k: v}", event("create", 201, "{}", setOther, setK) + event("patch", 200, "{}", wholeMap), "webhook b"},
		"a patch may have set it":           {"", "m: {k: v}", event("patch", 200, "{}", wholeMap), "webhook"},
		"the recorder says that it did":     {"", "m: {k: v}", witnessed(event("patch", 200, "{}", setOther, wholeMap, wholeMap), "added m.k"), "webhook b"},
		"the recorder says that it did not": {"", "m: {k: v}", witnessed(event("patch", 200, "{}", setK), "added m.kk"), "webhook"},
		"the recorder's list is cut short":  {"", "m: {k: v}", witnessed(event("patch", 200, "{}", setK), "added a; 7 more"), "webhook a"},
		"another has taken over": {
			"", "m: {k: v}", event("create", 201, "{}", setK) + witnessed(event("patch", 200, "{}", setOther, wholeMap), "added m.k"), "webhook b",
		},
		"Terraform sends it back": {
			"", "l: [{name: p}]",
			event("create", 201, "{}", setOther, "[{op: add, path: /l, value: [{name: p}]}]") +
				witnessed(event("patch", 200, "l: [{name: p}]", "[{op: replace, path: /l, value: [{name: p}]}]"), "added l[name=p]"), "webhook b",
		},
		"a subresource is created": {
			"", "m: {k: v}", event("create", 201, "{}", setK) + strings.Replace(event("create", 201, "{}", setOther), `"resource"`, `"subresource":"token","resource"`, 1), "webhook a",
		},
		"a coarse patch removes it": {
			"m: {k: v, other: v}", "m: {other: v}",
			witnessed(event("patch", 200, "{}", wholeMap, "[{op: replace, path: /m, value: {other: v}}]", "[{op: replace, path: /m, value: {other: v}}]"), "removed m.k"), "webhook b",
		},
		"a patch adds what the next edits": {
			"", "l: [{name: p, image: two}]",
			witnessed(event("patch", 200, "{}", "[{op: add, path: /l/-, value: {name: p, image: one}}]", "[{op: replace, path: /l/0/image, value: two}]",
				"[{op: replace, path: /l, value: [{name: p, image: two}]}]"), "added l[name=p]"), "webhook a, then b",
		},
		"a patch removes it": {"m: {k: v}", "", event("patch", 200, "{}", setOther, "[{op: remove, path: /m/k}]"), "webhook b"},
		"a patch shifts a list": {
			"", "l: [{name: p, image: one}]",
			event("patch", 200, "{}", "[{op: add, path: /l/-, value: {name: q}}]", "[{op: replace, path: /l/0/name, value: p}]"), "webhook b",
		},
	} {
		entry := audit.EntryOf(audit.Changes(keyed, parse[map[string]any](c.before), parse[map[string]any](c.after))[0])
		field := audit.Field{By: record.Webhook}
		var tracker auditlog.Tracker
		tracker.Watch(cluster.Ref{Kind: cluster.Kind{Resource: schema.GroupVersionResource{Resource: "namespaces"}}, Name: "app"}, entry, &field.Origin)
		if warning, err := tracker.Read(strings.NewReader(c.log)); warning != "" || err != nil || field.Source() != c.source {
			t.Errorf("%s: got %q (%q, %v), want %q", name, field.Source(), warning, err, c.source)
		}
	}
}
