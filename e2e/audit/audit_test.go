package audit_test

import (
	"context"
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/audit/inventory"
	"github.com/hooktrail/hooktrail/record"
)

type report struct {
	Fields []inventory.Row
	Gaps   []struct{ What, Reason string }
}

func TestAudit(t *testing.T) {
	ns := namespace(t, "audit")
	threeWebhooks(t, ns)
	create(t, ns, deployment, secret, "{apiVersion: example.com/v1, kind: Widget, metadata: {name: app}}")
	create(t, ns, "{apiVersion: v1, kind: ConfigMap, metadata: {name: app, labels: {pick: me}}}")
	// The Deployment controller copies annotations in this way.
	text := kubectl(t, cluster.Deployer, "get", "-n", ns, "deploy/app", "-o", `jsonpath={.metadata.annotations.hooktrail\.admission\.kubernetes\.io/record}`)
	kubectl(t, cluster.Controller, "create", "-n", ns, "serviceaccount", "copy")
	kubectl(t, cluster.Controller, "annotate", "-n", ns, "sa/copy", record.Annotation+"="+text)

	t.Run("formats agree", func(t *testing.T) {
		const fields = 7 + 3 + 2 + 2
		table := hooktrail(t, "audit", "-n", ns)
		has(t, table, "NAMESPACE KIND NAME FIELD CHANGE SOURCE RISK", "audit Widget app metadata.labels.team added webhook -",
			"audit Deployment app "+pod+"volumes[name=sockets] added webhook host-path", "audit Secret app data.token", "!ServiceAccount")
		assert.Equal(t, "table rows", strings.Count(table, "\n"), fields+1)
		assert.Equal(t, "JSON rows", len(decode[report](t, hooktrail(t, "audit", "-n", ns, "-o", "json")).Fields), fields)
		rows, err := csv.NewReader(strings.NewReader(hooktrail(t, "audit", "-n", ns, "-o", "csv"))).ReadAll()
		assert.NoError(t, err)
		assert.Equal(t, "CSV rows", len(rows), fields+1)
		has(t, hooktrail(t, "audit", "-n", ns, "-o", "html"), "<b>14</b> fields", "<b>4</b> objects", "<b>3</b> risky", "!"+injectedValue)
	})
	t.Run("filters", func(t *testing.T) {
		has(t, hooktrail(t, "audit", "-A", "-l", "pick=me"), "audit ConfigMap app", "!Deployment")
		has(t, hooktrail(t, "audit", "cm,widgets.example.com", "-n", ns), "ConfigMap", "Widget", "!Deployment")
		has(t, hooktrail(t, "audit", "-n", ns, "--risky"), "container,privilege", "!labels")
		has(t, call{}.run(t, "audit").Stderr, "No recorded fields in namespace default.")
		call{}.refused(t, "selector", "audit", "-l", "a in (")
	})
	limited := limitedUser(t, ns, "list")
	t.Run("names forbidden kinds", func(t *testing.T) {
		result := call{user: limited}.run(t, "audit", "-n", ns)
		has(t, result.Stdout, "ConfigMap", "!Deployment")
		has(t, result.Stderr, "not read (forbidden):", "deployments.apps", "secrets", "!configmaps")
		call{user: limited}.refused(t, "nothing could be listed", "audit", "-A")
	})
	t.Run("baseline", func(t *testing.T) {
		accepted := hooktrail(t, "audit", "-n", ns, "-o", "json")
		baseline := tempFile(t, "\ufeff"+strings.ReplaceAll(accepted, "\n", "\r\n"))
		kubectl(t, cluster.Deployer, "patch", "-n", ns, "cm/app", "--field-manager=HashiCorp", "-p", `{"data":{"new":"stamp"}}`)
		assert.Equal(t, "after a new timestamp", hooktrail(t, "audit", "-n", ns, "--baseline", baseline), "")
		has(t, call{user: limited, status: 2}.run(t, "audit", "-n", ns, "--baseline", baseline).Stderr, "0 injected")

		kubectl(t, cluster.Deployer, "set", "image", "-n", ns, "deploy/app", "app=elsewhere.example/app:2", "--field-manager=HashiCorp")
		create(t, ns, strings.Replace(configMap, "name: app", "name: second", 1))
		has(t, call{status: 2}.run(t, "audit", "-n", ns, "--baseline", baseline).Output, "ConfigMap second", "[name=app].image", "3 injected", "!Widget")
		call{}.refused(t, "not the output of", "audit", "--baseline", tempFile(t, `{"kind": "List"}`))
	})
}

func TestAuditNamesAnUnavailableAPI(t *testing.T) {
	// The Service does not exist, so the API server has no address to try.
	_, err := cluster.Deployer.KubectlWithInput(t.Context(), `
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.down.example.com}
spec: {group: down.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: {namespace: default, name: absent}}
`, "create", "-f", "-")
	assert.NoError(t, err)
	defer awaitAudit(t, "the API to go", func(stderr string) bool { return !strings.Contains(stderr, "down.example.com") })
	defer kubectl(t, cluster.Deployer, "delete", "apiservice", "v1.down.example.com")
	awaitAudit(t, "the API to be named", func(stderr string) bool {
		return strings.Contains(stderr, "(unavailable") && strings.Contains(stderr, "down.example.com/v1")
	})
}

func awaitAudit(t *testing.T, what string, accept func(stderr string) bool) {
	t.Helper()
	assert.NoError(t, lab.WaitFor(t.Context(), what, func(context.Context) error {
		if stderr := (call{}).run(t, "audit").Stderr; !accept(stderr) {
			return fmt.Errorf("audit said %q", stderr)
		}
		return nil
	}))
}

func TestAuditReadsEveryPage(t *testing.T) {
	ns := namespace(t, "pages")
	withoutRecorder(t, func() { createRecorded(t, ns, 0, 520) })
	fields := decode[report](t, hooktrail(t, "audit", "cm", "-n", ns, "-o", "json")).Fields
	assert.Equal(t, "rows", len(fields), 2*520)
	assert.Equal(t, "last", fields[len(fields)-1].Name, "app-00519")
}

// createRecorded makes ConfigMaps as a webhook and the recorder would leave them. The recorder must be away.
func createRecorded(t testing.TB, namespace string, from, to int) {
	t.Helper()
	var writes errgroup.Group
	writes.SetLimit(16)
	for i := from; i < to; i++ {
		writes.Go(func() error {
			name := fmt.Sprintf("app-%05d", i)
			added := func(value string, path ...string) record.Entry {
				return record.Entry{Path: record.FieldPath(path...), Op: record.Added, By: record.Webhook, Evidence: record.Observed, Digest: record.Sum(value)}
			}
			text, err := record.Encode(record.Record{
				Object:  record.Subject{APIVersion: "v1", Kind: "ConfigMap", Namespace: namespace, Name: name},
				Entries: []record.Entry{added("shop", "metadata", "labels", "team"), added("42", "metadata", "annotations", "example.com/cost-center")},
			})
			if err != nil {
				return err
			}
			_, err = cluster.Deployer.Clientset.CoreV1().ConfigMaps(namespace).Create(t.Context(), &corev1.ConfigMap{
				ObjectMeta: metav1.ObjectMeta{
					Name: name, Labels: map[string]string{"team": "shop"},
					Annotations: map[string]string{record.Annotation: text, "example.com/cost-center": "42"},
				},
				Data: map[string]string{"greeting": "hello"},
			}, metav1.CreateOptions{FieldManager: "HashiCorp"})
			return err
		})
	}
	assert.NoError(t, writes.Wait())
}
