//go:build linux

package production

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/recorder"
)

const (
	ownLabel         = "app.kubernetes.io/name=hooktrail"
	policyAnnotation = "hooktrail.admission.kubernetes.io/policy"
)

func configurations(t *testing.T) []registrationv1.MutatingWebhookConfiguration {
	t.Helper()
	client := cluster.Deployer.Clientset.AdmissionregistrationV1().MutatingWebhookConfigurations()
	return try(client.List(t.Context(), metav1.ListOptions{LabelSelector: ownLabel})).or(t).Items
}

func TestInstallUpgradeAndUninstall(t *testing.T) {
	r := install(t)
	template := deployment(t).Spec.Template
	assert.Equal(t, "replicas", len(r.pods), 2)
	assert.Equal(t, "a read-only root", *template.Spec.Containers[0].SecurityContext.ReadOnlyRootFilesystem, true)
	assert.Equal(t, "the token is mounted", *template.Spec.AutomountServiceAccountToken, false)
	assert.Equal(t, "the disruption budget", kubectl(t, "-n", name, "get", "pdb", name, "-o", "jsonpath={.spec.maxUnavailable}"), "1")
	for _, c := range configurations(t) {
		hook := c.Webhooks[0]
		assert.Equal(t, c.Name, fmt.Sprintln(*hook.FailurePolicy, *hook.TimeoutSeconds, *hook.ClientConfig.Service.Port, hook.NamespaceSelector.MatchExpressions[0].Values),
			"Ignore 3 10250 [kube-system hooktrail]\n")
	}
	rights := func(account string) string {
		lines := strings.Split(kubectl(t, "auth", "can-i", "--list", "-n", name, "--as=system:serviceaccount:hooktrail:"+account), "\n")
		return strings.Join(slices.Sorted(slices.Values(lines)), "\n")
	}
	assert.Equal(t, "the account's rights", rights(template.Spec.ServiceAccountName), rights("nobody"))

	kubectl(t, "get", "validatingwebhookconfiguration", record.KeyHolder, "--as=anybody")

	kubectl(t, "label", "namespace", name, "pod-security.kubernetes.io/enforce=restricted")
	createPod := func() error {
		_, err := cluster.Deployer.Clientset.CoreV1().Pods(name).Create(t.Context(),
			&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "p"}, Spec: template.Spec}, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		return err
	}
	safe := template.Spec.SecurityContext
	template.Spec.SecurityContext = nil
	assert.NoError(t, lab.WaitFor(t.Context(), "Pod Security to refuse a lax pod", func(context.Context) error {
		if err := createPod(); err == nil || !strings.Contains(err.Error(), "PodSecurity") {
			return errors.Join(errors.New("it was not refused for that"), err)
		}
		return nil
	}))
	template.Spec.SecurityContext = safe
	assert.NoError(t, createPod())

	local := try(cluster.Hooktrail(t.Context(), cluster.Deployer, "serve", "--local")).or(t)
	assert.Equal(t, "the exit status of serve --local", local.ExitCode, 1)
	assert.Contains(t, "its message", local.Stderr, "already installed")

	namespace := namespaceWith(t, "lifecycle", inject)
	owner, operator := terraform(t, namespace, configMaps), newWriter(t, cluster.Pipeline, "operator", namespace, configMaps)
	owner.create(t, configMap("app"))
	kept := func() string {
		return fmt.Sprint(secret(t, "hooktrail-tls").Data, secret(t, "hooktrail-keys").Data, secret(t, "hooktrail-signing").Data)
	}
	before := kept()
	r.upgrade(patient, `--set-json=policy.extraControllers=[{"name": "ci", "users": ["system:serviceaccount:ci:*"]}]`)
	assert.Equal(t, "the certificate and key are kept", kept() == before, true)
	assert.Equal(t, "a new policy rolls the pods", cmp.Equal(deployment(t).Spec.Template.Annotations, template.Annotations), false)
	r.rollPods()
	r.awaitRecording()
	assert.Equal(t, "entries under the new rule", entriesOf(operator.edit(t, "app", label("ci", "yes"))), "added metadata.labels.ci, "+injectedEntries)

	try(helm("uninstall", name)).or(t)
	r.killPods(2)
	assert.Equal(t, "what is left", kubectl(t, "get", "mutatingwebhookconfigurations,validatingwebhookconfigurations,clusterroles,deploy,svc,sa,secret,cm,pdb", "-A", "-l", ownLabel, "-o", "name"), "")
	assert.Equal(t, "an edit after uninstalling is hidden", hides(owner.edit(t, "app", label("injected", "other")), "metadata.labels.injected", nil), false)
}

// comparableConfigurations returns the installed configurations without what has to differ between the chart and a local recorder.
func comparableConfigurations(t *testing.T) []any {
	t.Helper()
	var parts []any
	for _, c := range configurations(t) {
		var policy recorder.Policy
		if text, found := c.Annotations[policyAnnotation]; found {
			assert.NoError(t, json.Unmarshal([]byte(text), &policy))
		}
		parts = append(parts, c.Name, policy, c.Labels["hooktrail.admission.kubernetes.io/hook"], c.Annotations["hooktrail.admission.kubernetes.io/observe-only"])
		for _, hook := range c.Webhooks {
			var path string
			if service := hook.ClientConfig.Service; service != nil {
				path = *service.Path
			} else {
				path = "/" + filepath.Base(*hook.ClientConfig.URL)
			}
			hook.ClientConfig = registrationv1.WebhookClientConfig{}
			excluded := &hook.NamespaceSelector.MatchExpressions[0]
			excluded.Values = slices.DeleteFunc(excluded.Values, func(namespace string) bool { return namespace == name })
			parts = append(parts, hook, path)
		}
	}
	assert.Equal(t, "there are configurations", len(parts) > 0, true)
	return parts
}

func TestTheChartAndALocalRecorderRegisterAlike(t *testing.T) {
	const policy = `{"managers": ["a\"'\\ <b> %s {{ é", "a.b*(c"], "recordPlainApplies": true, "adopters": {"groups": ["admins"]}, "controllers": [
		{"name": "hpa", "users": ["u"], "kinds": ["Deployment"], "paths": ["spec.replicas"], "scaleManagers": ["kube-controller-manager"]}]}`
	policyFile := filepath.Join(t.TempDir(), "policy.yaml")
	assert.NoError(t, os.WriteFile(policyFile, []byte(policy), 0o600))
	for what, flags := range map[string]struct{ helm, local []string }{
		"defaults": {},
		"options":  {[]string{"--set=observeOnly=true", "--set-json=policy=" + policy}, []string{"--observe-only", "--policy=" + policyFile}},
	} {
		t.Run(what, func(t *testing.T) {
			local := try(cluster.StartRecorder(t.Context(), flags.local...)).or(t)
			registered := comparableConfigurations(t)
			assert.NoError(t, local.Stop())
			installChart(t, flags.helm...).startPods()
			if diff := cmp.Diff(registered, comparableConfigurations(t), cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("-local +chart:\n%s", diff)
			}
		})
	}
}

func TestALocalRecorderCleansUpAfterItself(t *testing.T) {
	killed := try(cluster.StartRecorder(t.Context())).or(t)
	assert.NoError(t, killed.Kill())
	superseded := try(cluster.StartRecorder(t.Context())).or(t)
	latest := try(cluster.StartRecorder(t.Context())).or(t)
	assert.NoError(t, superseded.Stop())
	(&release{t: t}).awaitRecording()
	assert.NoError(t, latest.Stop())
	assert.Equal(t, "configurations left", len(configurations(t)), 0)
}
