package audit_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/audit"
)

// auditLog returns the log once it holds every write so far. Events are written just after the response.
func auditLog(t *testing.T) string {
	t.Helper()
	marker := "marker-" + rand.String(8)
	kubectl(t, cluster.Deployer, "create", "serviceaccount", marker)
	var log []byte
	assert.NoError(t, lab.WaitFor(t.Context(), "the audit log", func(context.Context) (err error) {
		if log, err = os.ReadFile(cluster.AuditLog()); err == nil && !bytes.Contains(log, []byte(marker)) {
			return errors.New("it lacks the last write")
		}
		return err
	}))
	return string(log[:bytes.LastIndexByte(log, '\n')+1])
}

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	_, err := zip.Write([]byte(text))
	assert.NoError(t, errors.Join(err, zip.Close()))
	return packed.String()
}

func TestTheAuditLogNamesEachWebhook(t *testing.T) {
	ns := namespace(t, "logged")
	threeWebhooks(t, ns)
	create(t, ns, deployment)
	fromLog := func(t *testing.T, log string) (map[string]string, string) {
		result := call{input: log}.run(t, "audit", "-n", ns, "-o", "json", "--audit-log", "-")
		return sources(decode[struct{ Fields []audit.Field }](t, result.Stdout).Fields), result.Stderr
	}

	log := auditLog(t)
	assert.Equal(t, "explain", recorded(t, "deploy/app", "-n", ns, "--audit-log", tempFile(t, log)), culprits(ns))
	packed := gzipped(t, log+strings.Repeat("\n", 1<<20))
	for name, c := range map[string]struct{ log, warning string }{
		"plain":        {log: log},
		"gzip":         {log: packed},
		"windows":      {log: "\ufeff" + strings.ReplaceAll(log, "\n", "\r\n")},
		"cut off":      {log: log[40:] + log[:200], warning: "skipped 2 of"},
		"gzip cut off": {log: packed[:len(packed)-20], warning: "cut off"},
	} {
		t.Run(name, func(t *testing.T) {
			got, warnings := fromLog(t, c.log)
			assert.Equal(t, "sources", got, culprits(ns))
			assert.Equal(t, "warned in "+warnings, warnings != "", c.warning != "")
			has(t, warnings, c.warning)
		})
	}
	call{input: "hello\n"}.refused(t, "standard input: no audit events", "audit", "-n", ns, "--audit-log", "-")

	t.Run("after a patch and a dry run", func(t *testing.T) {
		addWebhook(t, lab.Webhook{Name: "d", Namespace: ns}, func(o *unstructured.Unstructured) {
			container(podSpec(o), "app")["env"] = []any{object{"name": "REGION", "value": "eu"}}
		})
		kubectl(t, cluster.Deployer, "patch", "-n", ns, "deploy/app", "--field-manager=HashiCorp", "-p", `{"spec":{"replicas":2}}`)
		addWebhook(t, lab.Webhook{Name: "0", Namespace: ns}, setLabel("team", "shop"))
		kubectl(t, cluster.Deployer, "label", "-n", ns, "deploy/app", "team-", "--dry-run=server")
		wanted := culprits(ns)
		wanted[pod+"containers[name=app].env[name=REGION]"] = "webhook logged-d/logged-d.example.com"
		got, _ := fromLog(t, auditLog(t))
		assert.Equal(t, "sources", got, wanted)
	})
}

func TestALogWithoutPatchesGivesCandidates(t *testing.T) {
	ns := namespace(t, "terse")
	addWebhook(t, lab.Webhook{Name: "a", Namespace: ns}, setLabel("a", "1"))
	addWebhook(t, lab.Webhook{Name: "b", Namespace: ns}, setLabel("b", "1"))
	addWebhook(t, lab.Webhook{Name: "idle", Namespace: ns}, func(*unstructured.Unstructured) {})
	create(t, ns, configMap)
	has(t, call{input: auditLog(t)}.run(t, "audit", "-n", ns, "--audit-log", "-").Output,
		"labels.a added webhook, perhaps terse-a/terse-a.example.com or terse-b/terse-b.example.com -", "not certain: 2 (2 whose write is logged at level Metadata")
}
