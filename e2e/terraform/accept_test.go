package terraform_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/terraform/accepted"
)

// oldEstate is in a cluster without a recorder. Each workspace has its own object.
const oldEstate = `
resource "kubernetes_config_map_v1" "app" {
  for_each = toset(split(",", var.v))
  metadata {
    name      = "${terraform.workspace}-${each.key}"
    namespace = var.ns
  }
}
`

func TestAnOldEstate(t *testing.T) {
	t.Parallel()
	c := lab.StartForTest(t, lab.Options{})

	t.Run("workspaces share the accepted fields", func(t *testing.T) {
		s := newSiteIn(t, c, lab.WorkspaceOptions{Config: oldEstate})
		accept := func(args ...string) string {
			s.expect(s.As(c.Deployer, "HOOKTRAIL_ACCEPT=1").Wrapped, succeeds, append([]string{"plan", "-detailed-exitcode"}, args...)...)
			return s.read(accepted.FileName)
		}
		s.expect(s.Plain, succeeds, "apply", "-auto-approve")
		state := s.read("terraform.tfstate")
		first := accept()
		assert.Equal(t, "state", s.read("terraform.tfstate"), state)
		assert.Equal(t, "accepted again", accept(), first)

		s.expect(s.Plain, succeeds, "workspace", "new", "other")
		s.expect(s.Plain, succeeds, "apply", "-auto-approve", "-var=v=1,2")
		assert.Contains(t, "the file", accept("-var=v=1,2"), first, "other-1", "other-2")
		assert.Contains(t, "the file after a -target", accept("-var=v=1,2", `-target=kubernetes_config_map_v1.app["1"]`), "other-2")
		s.apply()
		s.kubectl(c.Person, "label", "configmap/other-1", "injected-")
		assert.Equal(t, "the file without its dead entries", accept(), first)

		assert.NoError(t, s.WriteFile(accepted.FileName, strings.Replace(first, "op: added", "op: a: b", 1)))
		shows(t, s.plan(fails).Output, `hooktrail-accepted.yaml\s+is\s+damaged:\s+line\s+13`)
	})

	t.Run("a generated configuration", func(t *testing.T) {
		s := newSiteIn(t, c, lab.WorkspaceOptions{Config: `
provider "kubernetes" {}
import {
  to = kubernetes_config_map_v1.app
  id = "${var.ns}/app"
}
resource "kubernetes_config_map_v1" "ignoring" {
  count = 0
  metadata { name = var.ns }
  lifecycle { ignore_changes = all }
}`})
		s.kubectl(c.Person, "create", "configmap", "app", "--from-literal=mode=safe")
		s.kubectl(c.Person, "label", "configmap/app", "team=web")
		shows(t, s.plan(hasChanges, "-generate-config-out=generated.tf").Output, "1 to import, 0 to add, 0 to change")
		generated := s.read("generated.tf")
		assert.Equal(t, "the injection in "+generated, strings.Contains(generated, "fromHook"), false)
		assert.Contains(t, "the configuration", generated, "team", "safe")
		s.apply()
		s.plan(succeeds)
	})

	t.Run("a slow webhook", func(t *testing.T) {
		s := newSiteIn(t, c, lab.WorkspaceOptions{Config: oldEstate})
		s.expect(s.Plain, succeeds, "apply", "-auto-approve")
		assert.NoError(t, c.AddWebhook(t.Context(), lab.Webhook{
			Name: "slow", Namespace: s.namespace, Resources: []string{"configmaps"},
			Edit: func(*unstructured.Unstructured, *admissionv1.AdmissionRequest) error {
				time.Sleep(5 * time.Second)
				return nil
			},
		}))
		shows(t, s.plan(succeeds).Stderr, "has had no answer for 4s. A webhook may be slow")
	})
}

func TestAddressesFollowMovedBlocks(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap})
	s.apply()
	moved := strings.Replace(configMap, `"app" {`, `"web" {`, 1) + "moved {\n from = kubernetes_config_map_v1.app\n to = kubernetes_config_map_v1.web\n}"
	assert.NoError(t, s.WriteFile("main.tf", variables+moved))
	s.expect(s.Hooktrail, succeeds, "run", "--summary=summary.md", "--", s.Program, "plan")
	assert.Contains(t, "the summary", s.read("summary.md"), "kubernetes_config_map_v1.web")

	withTerraform := s.As(cluster.Deployer, "PATH="+filepath.Dir(s.Program)+string(os.PathListSeparator)+os.Getenv("PATH"))
	shows(t, s.expect(withTerraform.Hooktrail, succeeds, "explain", "kubernetes_config_map_v1.web").Stdout, "injected: fromHook.*added by")
	shows(t, s.expect(withTerraform.Hooktrail, fails, "explain", "kubernetes_config_map_v1.none").Stderr, "has no Kubernetes resource")
}
