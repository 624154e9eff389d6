package terraform_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	registrationv1 "k8s.io/api/admissionregistration/v1"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

// The blocks of these two modules compute their objects' names, so only state tells which one manages an object.
const (
	labelledModule = `
variable "ns" {}
variable "name" {}
variable "v" {}
resource "kubernetes_config_map_v1" "this" {
  metadata {
    name      = var.name
    namespace = var.ns
    labels    = { team = "web" }
  }
  data = { release = var.v, source = "configured" }
  # lifecycle
}
output "seen" {
  value = "${lookup(kubernetes_config_map_v1.this.metadata[0].labels, "injected", "none")} ${kubernetes_config_map_v1.this.data.source}"
}
`
	twoModules = `
terraform {
  backend "local" { path = "elsewhere.tfstate" }
}
module "ignoring" {
  source   = "./ignoring"
  for_each = toset(["a"])
  name     = each.key
  ns       = var.ns
  v        = var.v
}
module "strict" {
  source = "./strict"
  name   = "b"
  ns     = var.ns
  v      = var.v
}
output "seen" { value = "${module.ignoring["a"].seen}, ${module.strict.seen}" }
`
	ignoringLifecycle = `lifecycle { ignore_changes = [metadata[0].labels, data["source"]] }`
)

func TestReferencesFollowIgnoreChanges(t *testing.T) {
	for name, options := range map[string]lab.WorkspaceOptions{"prefix": {}, "package": {Packaged: true, CLI: lab.OpenTofu}} {
		t.Run(name, func(t *testing.T) {
			options.Config, options.Files = twoModules, map[string]string{"ignoring/main.tf": labelledModule, "strict/main.tf": labelledModule}
			options.Env = []string{"TF_CLI_ARGS=-input=false"}
			s := newSite(t, options)
			s.inject("source", "configmaps", []string{"data", "source"}, registrationv1.Create)
			configure := func(lifecycle string) {
				assert.NoError(t, os.WriteFile(filepath.Join(s.Dir, "ignoring", "main.tf"), []byte(strings.Replace(labelledModule, "# lifecycle", lifecycle, 1)), 0o600))
			}
			settle := func(want, version string) {
				t.Helper()
				shows(t, s.apply("-var=v="+version).Stdout, `0 added, 0 changed, 0 destroyed.*seen = "`+want+`"`)
				s.plan(succeeds, "-var=v="+version)
			}
			configure(ignoringLifecycle)
			s.apply()
			settle("fromHook fromHook, none configured", "1")

			shows(t, s.apply("-var=v=2").Stdout, `2 changed.*seen = "fromHook fromHook, none configured"`)
			settle("fromHook fromHook, none configured", "2")

			// The update has not made the injections the configuration's own, so deleting the list changes no object.
			configure("")
			settle("none configured, none configured", "2")
			s.live("configmap/a", ".data.source", "fromHook")
			s.live("configmap/a", ".metadata.labels.injected", "fromHook")

			// The last refresh is in state now, and the object has not changed since.
			s.apply("-var=v=2", "-refresh-only")
			configure(ignoringLifecycle)
			settle("fromHook fromHook, none configured", "2")
		})
	}
}
