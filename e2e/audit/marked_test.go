package audit_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/record"
)

func TestTheRelaysWritesReachTheAudit(t *testing.T) {
	ns := namespace(t, "marked")
	var image atomic.Value
	image.Store("proxy:1")
	addWebhook(t, lab.Webhook{Name: "mesh", Namespace: ns}, func(o *unstructured.Unstructured) {
		if spec := podSpec(o); container(spec, "proxy") == nil && image.Load() != "" {
			spec["containers"] = append(spec["containers"].([]any), object{"name": "proxy", "image": image.Load()})
		}
		if o.GetKind() == "ConfigMap" {
			setLabel("team", "shop")(o)
		}
	})

	t.Run("typed updates", func(t *testing.T) {
		withoutRecorder(t, func() { create(t, ns, configMap) })
		patch := func(metadata object) {
			metadata["selfLink"] = record.MarkRelay
			kubectl(t, cluster.Deployer, "patch", "-n", ns, "cm/app", "--type=merge", "--field-manager=HashiCorp", "-p", encode(t, object{"metadata": metadata}))
		}
		patch(object{"labels": object{"team": nil}})
		assert.Equal(t, "left out and put back", recorded(t, "cm/app", "-n", ns), map[string]string{"metadata.labels.team": "webhook"})

		empty, err := record.Encode(record.Record{Object: record.Subject{APIVersion: "v1", Kind: "ConfigMap", Namespace: ns, Name: "app"}})
		assert.NoError(t, err)
		patch(object{"annotations": object{record.Annotation: empty}})
		has(t, kubectl(t, cluster.Deployer, "get", "-n", ns, "cm/app", "-o", "yaml"), "team: shop", "!hooktrail")
	})

	t.Run("an apply that takes ownership, and one that lets go", func(t *testing.T) {
		apply := func(proxy string) string {
			manifest := strings.Replace(deployment, "{name: app, labels", fmt.Sprintf("{name: app, selfLink: %s, labels", record.MarkRelay), 1)
			if proxy != "" {
				manifest = strings.Replace(manifest, `"nginx:1"}`, fmt.Sprintf(`"nginx:1"}, {name: proxy, image: %q}`, proxy), 1)
			}
			_, err := cluster.Deployer.KubectlWithInput(t.Context(), manifest, "apply", "-n", ns, "--server-side", "--field-manager=Terraform", "-f", "-")
			assert.NoError(t, err)
			return hooktrail(t, "explain", "deploy/app", "-n", ns)
		}
		has(t, apply(""), "1 recorded", "proxy:1", "added by webhook; matches")
		image.Store("proxy:2")
		has(t, apply("proxy:1"), "1 recorded", "generation: 1", "added by webhook; matches")
		has(t, apply(""), "1 recorded", "proxy:2", "added by webhook; matches")
		image.Store("")
		apply("proxy:2")
		has(t, apply(""), "!proxy")
		assert.Equal(t, "after the removal", recordedPaths(t, "deploy/app", ns), []string(nil))
	})
}
