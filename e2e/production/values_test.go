//go:build linux

package production

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	registrationv1 "k8s.io/api/admissionregistration/v1"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/hooktrail/hooktrail/internal/assert"
)

func render(t *testing.T, flags ...string) string {
	t.Helper()
	return try(helm(append([]string{"template", name, chart}, flags...)...)).or(t)
}

func wantAccepted(t *testing.T, rendered string) {
	t.Helper()
	try(cluster.Deployer.KubectlWithInput(t.Context(), rendered, "create", "-f", "-", "--dry-run=server", "--validate=strict")).or(t)
}

func TestEveryOptionMakesValidObjects(t *testing.T) {
	ensureNamespace(t)
	rendered := render(t, "--values=testdata/options.yaml")
	wantAccepted(t, rendered)
	spec := decodeAll[appsv1.Deployment](t, rendered, "Deployment")[0].Spec.Template.Spec
	assert.Equal(t, "hostNetwork", spec.HostNetwork, true)
	assert.Equal(t, "image", spec.Containers[0].Image, "registry.example.com/hooktrail:1.0@sha256:"+strings.Repeat("0", 64))
	for _, part := range []string{"kind: NetworkPolicy", "cidr: 127.0.0.0/8", "hooktrail.json", "tier: apps", "key: opt-out", "name: \"pull\"", "key: dedicated", "deployments/status"} {
		assert.Contains(t, "the chart", rendered, part)
	}
}

func TestTheChartFitsManagedClusters(t *testing.T) {
	ensureNamespace(t)
	rendered := render(t, "--values="+chart+"/values-gke-autopilot.yaml")
	wantAccepted(t, rendered)
	configurations := decodeAll[registrationv1.MutatingWebhookConfiguration](t, rendered, "MutatingWebhookConfiguration")
	assert.Equal(t, "configurations", len(configurations), 2)
	for _, c := range configurations {
		assert.Equal(t, "the annotation for AKS", c.Annotations["admissions.enforcer/disabled"], "true")
		for _, w := range c.Webhooks {
			for _, rule := range w.Rules {
				assert.Equal(t, "a wildcard", strings.Contains(strings.Join(slices.Concat(rule.APIGroups, rule.Resources), " "), "*"), false)
			}
		}
	}
}

func TestTheChartCanBeSwitchedOff(t *testing.T) {
	assert.Equal(t, "objects", strings.TrimSpace(render(t, "--set=enabled=false")), "")
}

func TestACAInjectorTakesThePlaceOfABundle(t *testing.T) {
	for _, flag := range []string{`--set-json=webhook.annotations={"service.beta.openshift.io/inject-cabundle": "true"}`, "--set=certificate.injected=true"} {
		rendered := render(t, "--set=certificate.source=secret,certificate.secretName=s,signing.secretName=s,signing.certificate=c", flag)
		webhooks := decodeAll[registrationv1.MutatingWebhookConfiguration](t, rendered, "MutatingWebhookConfiguration")[0].Webhooks
		assert.Equal(t, "the bundle", string(webhooks[0].ClientConfig.CABundle), "")
	}
}

func TestMistakesInValuesAreNamed(t *testing.T) {
	for flag, cause := range map[string]string{
		"--set=replicaCount=3":                                     "replicaCount",
		"--set=webhook.timeout=1":                                  "timeout",
		"--set=certificate.source=vault":                           "certificate/source",
		"--set=certificate.source=secret":                          "certificate.secretName",
		"--set=hostNetwork=true":                                   "kubelet",
		"--set=webhook.objectSelector.app=x":                       "objectSelector",
		`--set-json=policy.managers=[]`:                            "managers",
		`--set=policy.extraControllers[0].name=x`:                  "users",
		"--set=certificate.source=secret,certificate.secretName=s": "certificate.caBundle",
		"--set=certificate.source=secret,certificate.secretName=s,webhook.annotations.team=web": "CA injector",
		"--set=signing.secretName=s": "signing.certificate",
		"--set=certificate.source=secret,certificate.secretName=s,certificate.caBundle=b": "signing.secretName",
	} {
		_, err := helm("template", name, chart, flag)
		if err == nil {
			t.Fatalf("%s is accepted", flag)
		}
		_, message, _ := strings.Cut(err.Error(), "Error:")
		assert.Contains(t, "the message for "+flag, message, cause)
	}
}

func TestAlertsAndDashboardUseRealMetrics(t *testing.T) {
	r := install(t, patient, "--set=replicas=1")
	terraform(t, probeNamespace, configMaps).create(t, configMap("metrics"))
	served := try(r.pods[0].get("metrics", "/metrics")).or(t)
	r.killPods(1)
	terraform(t, probeNamespace, configMaps).create(t, configMap("fails-open"))
	served += kubectl(t, "get", "--raw=/metrics")

	rendered := render(t, "--set=metrics.alerts.enabled=true,metrics.dashboard.enabled=true,metrics.serviceMonitor.enabled=true")
	assert.Contains(t, "the chart", rendered, "kind: ServiceMonitor")
	metrics := regexp.MustCompile(`\b(hooktrail|apiserver|process)_\w+`).FindAllString(rendered, -1)
	alerts := regexp.MustCompile(`alert: (\w+)`).FindAllStringSubmatch(rendered, -1)
	assert.Equal(t, "there are queries and alerts", len(metrics) > 0 && len(alerts) > 0, true)
	for _, metric := range metrics {
		assert.Equal(t, metric+" is served", regexp.MustCompile(`(?m)^`+metric+`[{ ]`).MatchString(served), true)
	}
	guide := assert.ReadFile(t, "../../docs/operations.md")
	for _, alert := range alerts {
		assert.Contains(t, "the operations guide", guide, alert[1])
	}
}
