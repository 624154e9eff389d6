package suggest

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/record"
)

func parse(t *testing.T, text string) (object map[string]any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &object); err != nil {
		t.Fatal(err)
	}
	return object
}

func TestTypedPaths(t *testing.T) {
	keyed := schema.Defined(nil, parse(t, "properties: {secrets: &list {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name]}, ports: *list}"))
	for _, c := range []struct{ before, after, state, path string }{
		{"", "binaryData: {a: b}", "binary_data: null", `binary_data["a"]`},
		{"", "unknownField: 1", "data: {}", ""},
		{"", "hostAliases: [{ip: a}]", "host_aliases: []", "host_aliases"},
		{"", "imagePullSecrets: [{name: a}]", "image_pull_secret: [{name: a}]", "image_pull_secret"},
		{"secrets: [{name: a}]", "secrets: [{name: a, kind: b}]", "secret: [{name: a, kind: b}]", "secret"},
		{"ports: [{name: a}]", "ports: [{name: a, nodePort: 1}]", "port: [{name: a, node_port: 1}]", "port[0].node_port"},
		{"ports: [{name: a}]", "ports: [{name: a, nodePort: 1}]", "port: [{name: other, node_port: 1}]", "port"},
		{"", "securityContext: {runAsUser: 1}", "security_context: [{run_as_user: 1}]", "security_context"},
		{"updateStrategy: {type: a}", "updateStrategy: {type: b}", "strategy: [{type: b}]", "strategy"},
		{"provisioner: a", "provisioner: b", "storage_provisioner: b", "storage_provisioner"},
		{"", "policies: [{type: a}]", "policy: []", "policy"},
		{"", "nfs: {path: a}", "persistent_volume_source: [{nfs: [{path: a}]}]", "persistent_volume_source[0].nfs"},
		{"", "metadata: {finalizers: [a]}", "metadata: [{labels: {}}]", ""},
	} {
		object := parse(t, c.after)
		r := record.Record{Entries: []record.Entry{audit.EntryOf(audit.Changes(keyed, parse(t, c.before), object)[0])}}
		if path, _, _ := typedPath(parse(t, c.state), object, r.Check(object, nil)[0]); path != c.path {
			t.Errorf("%v gave %q", c, path)
		}
	}
}

func TestAnyKeyStaysTextInHCL(t *testing.T) {
	keys := rapid.OneOf(rapid.String(), rapid.StringMatching(`[a$%{}"\\\n#\x{300}]{0,8}`), rapid.Just("\n\u0300")).Filter(norm.NFC.IsNormalString)
	rapid.Check(t, func(t *rapid.T) {
		key := keys.Draw(t, "key")
		b := &block{resourceType: manifestType, name: "app", notes: []string{key}}
		b.set("data["+quote(key)+"]", false, record.Finding{Entry: record.Entry{Path: record.FieldPath("data", key)}})
		text, err := (&Suggestions{blocks: []*block{b}}).HCL("")
		file, problems := hclsyntax.ParseConfig(text, "", hcl.InitialPos)
		if err != nil || problems.HasErrors() {
			t.Fatalf("%v %v\n%s", err, problems, text)
		}
		fields, _ := file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes["computed_fields"].Expr.Value(nil)
		// This is how the provider reads each element.
		path, problems := hclsyntax.ParseTraversalAbs([]byte(fields.AsValueSlice()[0].AsString()), "", hcl.InitialPos)
		if problems.HasErrors() || path[1].(hcl.TraverseIndex).Key.AsString() != key {
			t.Fatalf("%v\n%s", problems, text)
		}
	})
}
