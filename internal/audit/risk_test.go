package audit_test

import (
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
)

func TestRisks(t *testing.T) {
	container := func(fields string) string { return "containers: [{name: app, " + fields + "}]" }
	context := func(fields string) string { return container("securityContext: {" + fields + "}") }
	for _, c := range []struct{ before, after, risks string }{
		{"", container("image: a"), "container"},
		{container("image: a"), "", "container"},
		{"", context("privileged: true"), "container,privilege"},
		{"", context("privileged: false, allowPrivilegeEscalation: false, runAsUser: 1, capabilities: {drop: [ALL]}"), "container"},
		{"", context("runAsUser: 0"), "container,privilege"},
		{"", context("capabilities: {add: [NET_ADMIN]}"), "container,privilege"},
		{"", context("seccompProfile: {type: Unconfined}"), "container,privilege"},
		{container("image: a"), container("image: b"), "image"},
		{container("args: [a]"), container("args: [a, b]"), "command"},
		{container(""), container("env: [{name: image, value: a}]"), ""},
		{context(""), context("privileged: true"), "privilege"},
		{context(""), context("privileged: false"), ""},
		{context(""), context("runAsNonRoot: true"), ""},
		{context("runAsNonRoot: true"), context("runAsNonRoot: false"), "privilege"},
		{context("runAsNonRoot: true"), context(""), "privilege"},
		{context("privileged: true"), context(""), ""},
		{context("runAsUser: 1"), context("runAsUser: 0"), "privilege"},
		{context(""), context("capabilities: {add: [SYS_ADMIN]}"), "privilege"},
		{context("capabilities: {drop: [ALL]}"), context(""), "privilege"},
		{"", "hostNetwork: true", "privilege"},
		{"serviceAccountName: a", "serviceAccountName: b", "privilege"},
		{"", "volumes: [{name: a, hostPath: {path: /}}]", "host-path"},
		{"", "volumes: [{name: a, secret: {secretName: a}}]", ""},
		{"", "metadata: {labels: {privileged: 'true'}}", ""},
	} {
		var before, after map[string]any
		if yaml.Unmarshal([]byte(c.before), &before) != nil || yaml.Unmarshal([]byte(c.after), &after) != nil {
			t.Fatalf("bad YAML in %v", c)
		}
		changes := audit.Changes(schema.Of(map[string]any{"apiVersion": "v1", "kind": "Pod"}).Member("spec"), before, after)
		if len(changes) != 1 {
			t.Fatalf("%v has the changes %v", c, changes)
		}
		if got := audit.FieldOf(audit.EntryOf(changes[0])).RiskList(); got != c.risks {
			t.Errorf("%q to %q has the risks %q, not %q", c.before, c.after, got, c.risks)
		}
	}
}
