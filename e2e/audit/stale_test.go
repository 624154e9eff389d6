package audit_test

import (
	"strings"
	"sync/atomic"
	"testing"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

const claim = `
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: app}
spec: {accessModes: [ReadWriteOnce], storageClassName: standard, resources: {requests: {storage: 1Gi}}}
`

func TestStale(t *testing.T) {
	ns := namespace(t, "outdated")
	var upgraded, retired atomic.Bool
	version := func() string { return map[bool]string{false: "1", true: "2"}[upgraded.Load()] }
	everything := []string{"deployments", "persistentvolumeclaims", "secrets"}
	addWebhook(t, lab.Webhook{Name: "created", Namespace: ns, Resources: everything, Operations: onCreate}, func(o *unstructured.Unstructured) {
		set(o, "for-"+o.GetName(), "metadata", "annotations", "derived")
		switch spec := podSpec(o); o.GetKind() {
		case "Deployment":
			env := []any{object{"name": "ID", "value": rand.String(8)}}
			spec["containers"] = append(spec["containers"].([]any), object{"name": "proxy", "image": "proxy:" + version(), "env": env})
			container(spec, "app")["args"] = []any{"--id=" + rand.String(8)}
			spec["tolerations"] = []any{object{"key": "spot", "value": version()}}
		case "Secret":
			set(o, map[string]string{"1": injectedValue, "2": "bmV3LWtleQ=="}[version()], "data", "token")
		default:
			set(o, "encrypted-standard", "spec", "storageClassName")
		}
	})
	onUpdate := []registrationv1.OperationType{registrationv1.Update}
	addWebhook(t, lab.Webhook{Name: "updated", Namespace: ns, Resources: everything, Operations: onUpdate}, setLabel("updated", "yes"))
	addWebhook(t, lab.Webhook{Name: "always", Namespace: ns, Resources: []string{"deployments"}}, func(o *unstructured.Unstructured) {
		if !retired.Load() {
			injector{mirror: "mirror.example/"}.inject(o)
			setLabel("team", "shop")(o)
			set(o, "nvme", "spec", "template", "spec", "nodeSelector", "disk")
		}
	})
	create(t, ns, deployment, secret, claim)
	kubectl(t, cluster.Deployer, "label", "-n", ns, "deploy,pvc", "app", "v=2", "--field-manager=HashiCorp")
	stale := func(c call, flags ...string) lab.Result {
		return c.run(t, append([]string{"audit", "-n", ns, "--stale"}, flags...)...)
	}
	versions := func() string {
		return kubectl(t, cluster.Deployer, "get", "-n", ns, "deploy,secret,pvc", "-o", "jsonpath={.items[*].metadata.resourceVersion}")
	}
	before := versions()

	result := stale(call{})
	assert.Equal(t, "rows while all is current", result.Stdout, "")
	has(t, result.Stderr, "Nothing is stale among 14 injections; 0 could not be judged")

	upgraded.Store(true)
	result = stale(call{status: 2}, "--values")
	has(t, result.Output, `[name=proxy] added webhook container made differently: image="proxy:2"`, `"image":"proxy:1"`,
		`tolerations[key=spot] added webhook - made differently: {"key":"spot","value":"2"}`, "data.token added webhook - made differently -", "!bmV3",
		"Stale injections: 3.", "--readmit")
	has(t, stale(call{status: 2}, "--risky").Stdout, "[name=proxy]", "!proxy:2", "!tolerations")

	upgraded.Store(false)
	retired.Store(true)
	result = stale(call{status: 2})
	has(t, result.Output, "labels.team added webhook - no longer made", "[name=app].image changed webhook image no longer made",
		"Stale injections: 2.", "(what it replaced is not known; --audit-log can tell) for 1 of the fields")
	has(t, stale(call{status: 2}, "--audit-log", tempFile(t, auditLog(t))).Output, "nodeSelector.disk changed", "Stale injections: 3.")
	assert.Equal(t, "resource versions", versions(), before)

	reader, err := cluster.Reader(t.Context())
	assert.NoError(t, err)
	result = stale(call{user: reader, status: 1}, "-o", "json")
	has(t, result.Stderr, "you may not make a dry run of an update", "no injection could be judged")
	assert.Equal(t, "gaps", strings.Count(result.Stdout, "you may not make"), 14)
	call{}.refused(t, "--qps must be above 0", "audit", "--stale", "--qps=0")
}
