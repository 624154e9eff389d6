package audit_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/e2e/scenario"
	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/audit/inventory"
	"github.com/hooktrail/hooktrail/record"
)

// makerOf returns the number of the webhook in the day-zero estate that makes a field.
func makerOf(row inventory.Row) int {
	switch {
	case strings.HasSuffix(row.Path, "storageClassName"):
		return 3
	case row.Op == record.Removed || row.Op == record.Reordered || row.Path == "spec.requirements":
		return 2
	case row.Op == record.Changed:
		return 1
	}
	return 0
}

// TestAttributionUnderFourWebhooks has Terraform create and update thirty resources, and counts the fields that get their webhook.
func TestAttributionUnderFourWebhooks(t *testing.T) {
	for ns, minimalPatches := range map[string]bool{"coarse": false, "minimal": true} {
		t.Run(ns, func(t *testing.T) {
			s, err := scenario.LoadParts("../dayzero/testdata/estate.yaml", "../dayzero/testdata/webhooks.yaml", "testdata/two-applies.yaml")
			assert.NoError(t, err)
			p, err := s.SetUp(t.Context(), cluster, scenario.Setting{Namespace: ns, MinimalPatches: minimalPatches})
			assert.NoError(t, err)
			defer func() { assert.NoError(t, p.TearDown(t.Context())) }()
			assert.NoError(t, p.TakeSteps(t.Context()))
			log := auditLog(t)
			for way, flags := range map[string][]string{"the log": {"--audit-log", tempFile(t, log)}, "a trace": {"--trace"}} {
				result := call{}.run(t, append([]string{"audit", "-n", ns, "-o", "json"}, flags...)...)
				rows, right := decode[report](t, result.Stdout).Fields, 0
				for _, row := range rows {
					maker := fmt.Sprintf("%s-%d", ns, makerOf(row))
					switch {
					case row.BuiltIn && strings.Contains(row.Path, "pvc-protection"), len(row.Webhooks) == 1 && row.Webhooks[0].Configuration == maker:
						right++
					case len(row.Webhooks) > 0 || row.BuiltIn:
						t.Errorf("%s: %s %s is by %s, not %s", way, row.Object(), row.Path, maker, row.Source())
					default:
						t.Logf("%s: %s %s: %s %s", way, row.Object(), row.Path, row.Source(), row.Unanswered)
					}
				}
				t.Logf("%s names the right webhook for %d of %d fields", way, right, len(rows))
				if len(rows) < 70 || right*100 < len(rows)*95 {
					t.Errorf("%s names too few\n%s", way, result.Stderr)
				}
				has(t, result.Stderr, "!level")
			}
			probesMade := regexp.MustCompile(`"verb":"create".*"resource":"mutatingwebhookconfigurations","name":"[^"]*hooktrail-probe`)
			assert.Equal(t, "probes in one run", len(probesMade.FindAllString(strings.TrimPrefix(auditLog(t), log), -1)), 5)
			has(t, kubectl(t, cluster.Deployer, "get", "mutatingwebhookconfigurations"), "!probe")
			has(t, call{}.run(t, "audit", "-n", ns, "--stale").Stderr, "Nothing is stale")
		})
	}
}

func TestATraceNamesEachWebhook(t *testing.T) {
	ns := namespace(t, "traced")
	threeWebhooks(t, ns)
	create(t, ns, deployment)
	assert.Equal(t, "explain", recorded(t, "deploy/app", "-n", ns, "--trace"), culprits(ns))
	reader, err := cluster.Reader(t.Context())
	assert.NoError(t, err)
	call{user: reader}.refused(t, "--trace needs the right", "audit", "-n", ns, "--trace")
}

func TestTheLogOffersNothingFromAnAdoption(t *testing.T) {
	ns := namespace(t, "adopted")
	addWebhook(t, lab.Webhook{Name: "team", Namespace: ns, Operations: onCreate}, setLabel("team", "shop"))
	withoutRecorder(t, func() { create(t, ns, configMap) })
	creation := auditLog(t)
	addWebhook(t, lab.Webhook{Name: "coarse", Namespace: ns, CoarsePatch: true}, setLabel("other", "label"))
	hooktrail(t, "adopt", "cm/app", "-n", ns, "--yes")
	log := auditLog(t)
	assert.Equal(t, "with the creation", recorded(t, "cm/app", "-n", ns, "--audit-log", tempFile(t, log))["metadata.labels.team"], "webhook adopted-team/adopted-team.example.com")
	result := call{input: strings.TrimPrefix(log, creation)}.run(t, "audit", "-n", ns, "--audit-log", "-")
	has(t, result.Output, "labels.team added webhook (inferred)", "1 whose write is not in the log", "!level")
}
