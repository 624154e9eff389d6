// Package terraform_test checks `hooktrail run` in the ways that teams run Terraform.
package terraform_test

import (
	"context"
	"os"
	"regexp"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

var cluster *lab.Cluster

const policy = `
managers: [Terraform, HashiCorp]
controllers:
  - {name: kubernetes, users: ["system:serviceaccount:kube-system:*-controller"]}
  - name: autoscaler
    users: ["system:serviceaccount:ci:pipeline"]
    kinds: [Deployment]
    paths: [spec.replicas, "**.env[name=RELOAD_*]"]
    scaleManagers: [autoscaler]
`

func TestMain(m *testing.M) {
	os.Exit(lab.Main(m, lab.Options{MutatingAdmissionPolicy: true, AuditPolicy: refreshAuditPolicy}, func(ctx context.Context, c *lab.Cluster) error {
		cluster = c
		_, err := c.StartRecorderWithPolicy(ctx, policy)
		return err
	}))
}

const (
	variables = `
variable "ns" {}
variable "v" { default = "1" }
`
	configMap = `
resource "kubernetes_config_map_v1" "app" {
  metadata {
    name      = "app"
    namespace = var.ns
    labels    = { team = "web" }
  }
  data = { release = var.v }
}
`
	widget = `
resource "kubernetes_manifest" "app" {
  manifest = {
    apiVersion = "example.com/v1"
    kind       = "Widget"
    metadata   = { name = "app", namespace = var.ns }
    spec       = { parameters = { release = var.v } }
  }
}
`
)

// Exit statuses of Terraform with -detailed-exitcode.
const (
	succeeds   = 0
	fails      = 1
	hasChanges = 2
)

// site is a namespace with a workspace. In it, a webhook labels each new
// ConfigMap, and another adds a parameter to every Widget.
type site struct {
	*lab.Workspace
	t         *testing.T
	cluster   *lab.Cluster
	namespace string
}

func newSite(t *testing.T, options lab.WorkspaceOptions) *site {
	t.Helper()
	t.Parallel()
	return newSiteIn(t, cluster, options)
}

func newSiteIn(t *testing.T, c *lab.Cluster, options lab.WorkspaceOptions) *site {
	t.Helper()
	s := &site{t: t, cluster: c, namespace: strings.ToLower(regexp.MustCompile(`[\W_]`).ReplaceAllString(t.Name(), "-"))}
	s.namespace = s.namespace[:min(len(s.namespace), 50)] + "0"
	assert.NoError(t, c.CreateNamespace(t.Context(), s.namespace))
	s.inject("label", "configmaps", []string{"metadata", "labels", "injected"}, registrationv1.Create)
	s.inject("parameter", "widgets", []string{"spec", "parameters", "injected"})
	options.Name, options.Config, options.Env = s.namespace, variables+options.Config, append(options.Env, "TF_VAR_ns="+s.namespace)
	var err error
	s.Workspace, err = c.NewWorkspace(t.Context(), options)
	assert.NoError(t, err)
	return s
}

func (s *site) inject(name, resource string, field []string, operations ...registrationv1.OperationType) {
	s.t.Helper()
	assert.NoError(s.t, s.cluster.AddWebhook(s.t.Context(), lab.Webhook{
		Name: s.namespace + "-" + name, Namespace: s.namespace, Resources: []string{resource}, Operations: operations,
		Edit: func(object *unstructured.Unstructured, _ *admissionv1.AdmissionRequest) error {
			return unstructured.SetNestedField(object.Object, "fromHook", field...)
		},
	}))
}

type runner func(context.Context, ...string) (lab.Result, error)

func (s *site) expect(run runner, status int, args ...string) lab.Result {
	s.t.Helper()
	return lab.Expect(s.t, status)(run(s.t.Context(), args...))
}

func (s *site) apply(args ...string) lab.Result {
	s.t.Helper()
	return s.expect(s.Wrapped, succeeds, append([]string{"apply", "-auto-approve"}, args...)...)
}

func (s *site) plan(status int, args ...string) lab.Result {
	s.t.Helper()
	return s.expect(s.Wrapped, status, append([]string{"plan", "-detailed-exitcode"}, args...)...)
}

func (s *site) kubectl(user *lab.User, args ...string) string {
	s.t.Helper()
	output, err := user.Kubectl(s.t.Context(), append([]string{"-n", s.namespace}, args...)...)
	assert.NoError(s.t, err)
	return output
}

func (s *site) live(object, jsonPath, want string) {
	s.t.Helper()
	if got := s.kubectl(s.cluster.Deployer, "get", object, "-o", "jsonpath={"+jsonPath+"}"); got != want {
		s.t.Errorf("%s %s: got %q, want %q", object, jsonPath, got, want)
	}
}

func shows(t *testing.T, output, pattern string) {
	t.Helper()
	if !regexp.MustCompile("(?s)" + pattern).MatchString(output) {
		t.Errorf("the output lacks /%s/:\n%s", pattern, output)
	}
}
