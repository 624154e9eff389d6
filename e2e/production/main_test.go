//go:build linux

package production

import (
	"context"
	"os"
	"testing"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

// The tests take turns on one cluster, because it holds one release at a time.
var cluster *lab.Cluster

// probeNamespace has the usual injector, for finding out whether writes are recorded.
const probeNamespace = "probe"

const auditPolicy = `{"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["RequestReceived"],
  "rules": [{"level": "Request", "namespaces": ["secrets", "audited"], "verbs": ["create", "patch"]}]}`

func TestMain(m *testing.M) {
	options := lab.Options{AuditPolicy: auditPolicy, APIServerFlags: []string{"--audit-log-truncate-enabled=true"}}
	os.Exit(lab.Main(m, options, func(ctx context.Context, c *lab.Cluster) error {
		cluster = c
		if err := c.CreateNamespace(ctx, probeNamespace); err != nil {
			return err
		}
		return c.AddWebhook(ctx, lab.Webhook{Name: probeNamespace, Namespace: probeNamespace, Resources: []string{"configmaps"}, Edit: inject})
	}))
}

// result lets a call's value be used in place: try(f()).or(t).
type result[T any] struct {
	value T
	err   error
}

func try[T any](value T, err error) result[T] { return result[T]{value, err} }

func (r result[T]) or(t *testing.T) T {
	t.Helper()
	assert.NoError(t, r.err)
	return r.value
}

func kubectl(t *testing.T, args ...string) string {
	t.Helper()
	return try(cluster.Deployer.Kubectl(t.Context(), args...)).or(t)
}
