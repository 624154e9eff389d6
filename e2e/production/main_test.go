//go:build linux

package production

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/e2e/lab"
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

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// result lets a call's value be used in place: try(f()).or(t).
type result[T any] struct {
	value T
	err   error
}

func try[T any](value T, err error) result[T] { return result[T]{value, err} }

func (r result[T]) or(t *testing.T) T {
	t.Helper()
	must(t, r.err)
	return r.value
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %.2000s, want %.2000s", what, fmt.Sprint(got), fmt.Sprint(wanted))
	}
}

func wantText(t *testing.T, what, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%s lacks %q:\n%.4000s", what, part, text)
	}
}

func kubectl(t *testing.T, args ...string) string {
	t.Helper()
	return try(cluster.Deployer.Kubectl(t.Context(), args...)).or(t)
}
