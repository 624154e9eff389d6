package terraform_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	registrationv1 "k8s.io/api/admissionregistration/v1"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/record"
)

const deployments = `
resource "kubernetes_deployment_v1" "typed" {
  metadata {
    name      = "typed"
    namespace = var.ns
  }
  wait_for_rollout = false
  spec {
    replicas = var.v == "3" ? 3 : 1
    selector { match_labels = { app = "app" } }
    template {
      metadata { labels = { app = "app" } }
      spec {
        container {
          name  = "app"
          image = "nginx:1.${var.v}"
        }
      }
    }
  }
}
resource "kubernetes_manifest" "applied" {
  field_manager {
    name            = "platform-team"
    force_conflicts = var.v == "3"
  }
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "applied", namespace = var.ns }
    spec = {
      replicas = var.v == "3" ? 3 : 1
      selector = { matchLabels = { app = "app" } }
      template = {
        metadata = { labels = { app = "app" } }
        spec     = { containers = [{ name = "app", image = "nginx:1.${var.v}", env = [{ name = "MODE", value = "web" }] }] }
      }
    }
  }
}`

var bothDeployments = []string{"deployment/typed", "deployment/applied"}

func TestRulesForAnAutoscalerAndAnEnvEntry(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: deployments})
	s.apply()
	for _, object := range bothDeployments {
		s.kubectl(cluster.Pipeline, "patch", object, "--field-manager=reloader", "-p",
			`{"spec":{"template":{"spec":{"containers":[{"name":"app","env":[{"name":"RELOAD_CONFIG","value":"1"}]}]}}}}`)
		s.kubectl(cluster.Pipeline, "patch", object, "--subresource=scale", "--field-manager=autoscaler", "--type=merge", "-p", `{"spec":{"replicas":7}}`)
		// As the Deployment controller does next.
		s.kubectl(cluster.Controller, "patch", object, "--subresource=status", "--field-manager=manager", "--type=merge", "-p", `{"status":{"replicas":7}}`)
	}
	s.plan(succeeds)
	s.apply("-var=v=2")
	s.plan(succeeds, "-var=v=2")
	for _, object := range bothDeployments {
		s.live(object, ".spec.replicas", "7")
		s.live(object, `.spec.template.spec.containers[0].env[?(@.name=="RELOAD_CONFIG")].value`, "1")
	}
	s.apply("-var=v=3")
	for _, object := range bothDeployments {
		s.live(object, ".spec.replicas", "3")
		s.kubectl(cluster.Person, "scale", object, "--replicas=0")
	}
	shows(t, s.plan(hasChanges, "-var=v=3").Output, "2 to change")
}

func TestAnnotationsWrittenThroughStatus(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: deployments})
	s.apply()
	annotate := func(user *lab.User, value string) {
		s.kubectl(user, "patch", "deployment/typed", "--subresource=status", "--field-manager=operator", "--type=merge",
			"-p", fmt.Sprintf(`{"metadata":{"annotations":{"example.com/phase":%q}}}`, value))
	}
	annotate(cluster.Controller, "ready")
	s.plan(succeeds)
	annotate(cluster.Person, "by-hand")
	shows(t, s.plan(hasChanges).Output, "by-hand")
}

func TestMutatingAdmissionPolicy(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: deployments})
	_, err := cluster.Deployer.KubectlWithInput(t.Context(), strings.ReplaceAll(`
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: NS}
spec:
  reinvocationPolicy: Never
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: NS}}
    resourceRules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE]}]
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          [JSONPatch{op: "add", path: "/spec/template/metadata/labels/mesh", value: "on"},
           JSONPatch{op: "add", path: "/spec/template/spec/priorityClassName", value: "high"},
           JSONPatch{op: "add", path: "/spec/template/spec/containers/0", value: {"name": "proxy", "image": "proxy:1"}}]
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: NS}
spec: {policyName: NS}`, "NS", s.namespace), "create", "-f", "-")
	assert.NoError(t, err)
	assert.NoError(t, lab.WaitFor(t.Context(), "the policy", func(context.Context) error {
		if !strings.Contains(s.kubectl(cluster.Person, "create", "deployment", "probe", "--image=x", "--dry-run=server", "-o", "yaml"), "proxy") {
			return errors.New("not in force")
		}
		return nil
	}))
	s.apply()
	s.plan(succeeds)
	s.apply("-var=v=2")
	s.plan(succeeds, "-var=v=2")
	for _, object := range bothDeployments {
		s.live(object, ".spec.template.spec.containers[*].image", "proxy:1 nginx:1.2")
	}
}

// The recorder leaves kube-system alone, so there a test can store any record.
func TestAnUnreadableRecordHidesNothing(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap})
	s.namespace, s.Env = "kube-system", append(s.Env, "TF_VAR_ns=kube-system")
	s.apply()
	s.kubectl(cluster.Person, "label", "configmap/app", "debug=on")
	valid, err := record.Encode(record.Record{
		Object: record.Subject{APIVersion: "v1", Kind: "ConfigMap", Namespace: s.namespace, Name: "app"},
		Entries: []record.Entry{{
			Path: record.FieldPath("metadata", "labels", "debug"), Op: record.Added, By: record.Webhook, Evidence: record.Observed, Digest: record.Sum("on"),
		}},
	})
	assert.NoError(t, err)
	for _, test := range []struct {
		text   string
		status int
		shows  string
	}{
		{valid, hasChanges, `"debug".*cannot verify the record`},
		{strings.Replace(valid, `"version":2`, `"version":3`, 1), hasChanges, `"debug".*hides nothing.*unknown record version 3`},
		{valid[:len(valid)-1], hasChanges, `"debug".*hides nothing.*damaged\s+record`},
		{strings.Replace(valid, `"name":"app"`, `"name":"other"`, 1), hasChanges, `"debug"`},
	} {
		s.kubectl(cluster.Person, "annotate", "--overwrite", "configmap/app", record.Annotation+"="+test.text)
		shows(t, s.plan(test.status).Output, strings.ReplaceAll(test.shows, " ", `\s+`))
	}
}

func TestEditsOfSecretsWhileTheRecorderIsDown(t *testing.T) {
	t.Parallel()
	own := lab.StartForTest(t, lab.Options{})
	recorder, err := own.StartRecorder(t.Context())
	assert.NoError(t, err)
	s := newSiteIn(t, own, lab.WorkspaceOptions{Config: `
resource "kubernetes_secret_v1" "typed" {
  metadata {
    name      = "typed"
    namespace = var.ns
  }
  data = { password = "reference" }
}
resource "kubernetes_manifest" "applied" {
  manifest = {
    apiVersion = "v1"
    kind       = "Secret"
    metadata   = { name = "applied", namespace = var.ns }
    stringData = { password = "reference" }
  }
}`})
	s.inject("resolve", "secrets", []string{"data", "password"}, registrationv1.Create)
	s.apply()
	assert.NoError(t, own.StopRecorder(t.Context(), recorder))
	shows(t, s.plan(succeeds).Stderr, "hid 2")
	for _, object := range []string{"secret/typed", "secret/applied"} {
		s.kubectl(own.Pipeline, "patch", object, "--field-manager=script", "-p", `{"stringData":{"password":"edited"}}`)
	}
	shows(t, s.plan(hasChanges).Output, "2 to change")
}
