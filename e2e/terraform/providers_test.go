package terraform_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

func TestAliasesKeepTheirOwnCredentials(t *testing.T) {
	stranger, err := cluster.AddUser("stranger")
	assert.NoError(t, err)
	config := strings.Replace(configMap, "{\n", "{\n  provider = kubernetes.later\n", 1) + fmt.Sprintf(`
resource "terraform_data" "kubeconfig" { input = %q }
provider "kubernetes" {
  alias       = "later"
  config_path = terraform_data.kubeconfig.output
}
provider "kubernetes" {
  alias       = "stranger"
  config_path = %q
}
resource "kubernetes_secret_v1" "denied" {
  count    = var.v == "2" ? 1 : 0
  provider = kubernetes.stranger
  metadata {
    name      = "denied"
    namespace = var.ns
  }
}`, cluster.Deployer.Kubeconfig, stranger.Kubeconfig)
	s := newSite(t, lab.WorkspaceOptions{Config: config + widget})
	s.apply()
	s.plan(succeeds)
	shows(t, s.expect(s.Wrapped, fails, "apply", "-auto-approve", "-var=v=2").Output, `User "stranger" cannot create`)
	s.live("configmap/app", ".data.release", "2")
}

func TestAProviderThatFailsItsChecksumNeverRuns(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap})
	installed, err := filepath.Glob(filepath.Join(s.Dir, ".terraform/providers/*/hashicorp/kubernetes/*/*"))
	assert.NoError(t, err)
	assert.NoError(t, os.Remove(installed[0]))
	assert.NoError(t, os.Mkdir(installed[0], 0o700))
	ran := filepath.Join(s.Dir, "ran")
	assert.NoError(t, os.WriteFile(filepath.Join(installed[0], "terraform-provider-kubernetes_v3.1.0"), []byte("#!/bin/sh\ntouch "+ran), 0o700))
	shows(t, s.plan(fails).Output, `matches\s+no\s+checksum\s+in\s+the\s+lock\s+file`)
	if _, err := os.Stat(ran); err == nil {
		t.Error("the altered provider ran")
	}
}

// startProvider runs the provider that is installed in dir, and returns its member of TF_REATTACH_PROVIDERS.
func startProvider(t *testing.T, on *lab.Cluster, dir string, env ...string) string {
	t.Helper()
	program, err := filepath.Glob(filepath.Join(dir, ".terraform/providers/*/hashicorp/kubernetes/*/*/terraform-provider-*"))
	assert.NoError(t, err)
	process, err := on.Spawn(append(env, "TF_LOG_SDK=off"), program[0], "-debug")
	assert.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, process.Kill()) })
	var printed []string
	assert.NoError(t, process.WaitFor(t.Context(), "the provider's address", func(context.Context) error {
		if printed = regexp.MustCompile(`TF_REATTACH_PROVIDERS='\{(.*)\}'`).FindStringSubmatch(process.Log()); printed == nil {
			return errors.New("not printed yet")
		}
		return nil
	}))
	return printed[1]
}

func TestAProviderThatIsAlreadyReattached(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap})
	running := startProvider(t, cluster, s.Dir)
	// With nothing installed, only the running provider can serve. The other entry must reach Terraform.
	assert.NoError(t, os.RemoveAll(filepath.Join(s.Dir, ".terraform")))
	assert.NoError(t, s.WriteFile("echo.tf", `resource "terraform_data" "echo" {
  provisioner "local-exec" { command = "echo $TF_REATTACH_PROVIDERS" }
}`))
	other := strings.Replace(running, `"kubernetes"`, `"example.com/team/other"`, 1)
	s.Env = append(s.Env, "TF_REATTACH_PROVIDERS={"+running+","+other+"}")
	shows(t, s.apply().Output, "example.com/team/other")
	shows(t, s.plan(succeeds).Stderr, "hid 1 injected field")
}

func TestRepairsCanBeSwitchedOff(t *testing.T) {
	part := func(kind string) string {
		return fmt.Sprintf(`
resource "kubernetes_%[1]s" "app" {
  api_version = "v1"
  kind        = "ConfigMap"
  metadata {
    name      = "shared"
    namespace = var.ns
  }
  %[1]s = { release = "1" }
}`, kind)
	}
	s := newSite(t, lab.WorkspaceOptions{Config: configMap + part("labels") + part("annotations") + `
output "version" { value = kubernetes_config_map_v1.app.metadata[0].resource_version }
resource "kubernetes_secret_v1" "token" {
  count = var.v == "3" ? 1 : 0
  metadata {
    name        = "token"
    namespace   = var.ns
    annotations = { "kubernetes.io/service-account.name" = "builder" }
  }
  type = "kubernetes.io/service-account-token"
  timeouts { create = "1s" }
}`})
	s.kubectl(cluster.Person, "create", "configmap", "shared")
	without := func(repairs string) runner {
		return func(ctx context.Context, args ...string) (lab.Result, error) {
			return s.Hooktrail(ctx, append([]string{"run", "--without-repair", repairs, "--", s.Program}, args...)...)
		}
	}
	s.expect(without("field-manager"), succeeds, "apply", "-auto-approve")
	shows(t, s.plan(hasChanges).Output, `\+ "release"`)
	if output := s.expect(without("resource-version"), succeeds, "plan", "-var=v=2").Output; strings.Contains(output, "known after apply") {
		t.Errorf("the version is planned as unknown:\n%s", output)
	}
	if output := s.expect(without("token-account"), fails, "apply", "-auto-approve", "-var=v=3").Output; strings.Contains(output, "does not exist") {
		t.Errorf("the missing account is explained:\n%s", output)
	}
	shows(t, s.expect(without("typo"), fails, "plan").Stderr, `unknown repair "typo"`)
}

func TestExistingWorkaroundsKeepTheirMeaning(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: `provider "kubernetes" { ignore_labels = ["^listed$"] }` +
		strings.Replace(configMap, "{\n", "{\n  lifecycle { ignore_changes = [metadata[0].labels[\"team\"], metadata[0].labels[\"injected\"]] }\n", 1) +
		strings.Replace(widget, "{\n", "{\n  computed_fields = [\"spec.parameters\"]\n", 1) +
		`output "computed" { value = kubernetes_manifest.app.object.spec.parameters.injected }`})
	shows(t, s.apply().Output, `computed = "fromHook"`)
	s.kubectl(cluster.Person, "label", "--overwrite", "configmap/app", "team=other", "listed=yes")
	s.plan(succeeds)
	s.apply("-var=v=2")
	s.plan(succeeds, "-var=v=2")
	s.live("configmap/app", ".metadata.labels", `{"injected":"fromHook","listed":"yes","team":"other"}`)
}

func TestAnObjectThatCannotBeReadIsNotUpdated(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap})
	s.apply()
	blind, err := cluster.AddUser("blind")
	assert.NoError(t, err)
	s.kubectl(cluster.Deployer, "create", "role", "patcher", "--verb=patch", "--resource=configmaps")
	s.kubectl(cluster.Deployer, "create", "rolebinding", "patcher", "--role=patcher", "--user=blind")
	allowed := s.Env
	s.Env = append(slices.Clone(allowed), "KUBE_CONFIG_PATH="+blind.Kubeconfig)
	shows(t, s.expect(s.Wrapped, fails, "apply", "-auto-approve", "-refresh=false", "-var=v=2").Output, "was not updated.*forbidden")
	s.live("configmap/app", ".data.release", "1")
	s.Env = allowed
	s.plan(succeeds, "-refresh=false")
}

func TestADestroyedPartTakesItsKeysWithIt(t *testing.T) {
	for _, options := range []lab.WorkspaceOptions{{CLI: lab.Terraform, Provider: lab.Provider2}, {CLI: lab.OpenTofu}} {
		t.Run(string(options.CLI), func(t *testing.T) {
			options.Config = `
resource "kubernetes_config_map_v1_data" "app" {
  metadata {
    name      = "shared"
    namespace = var.ns
  }
  data = { release = var.v }
}`
			s := newSite(t, options)
			s.kubectl(cluster.Person, "create", "configmap", "shared", "--from-literal=own=yes")
			s.apply()
			s.apply("-replace=kubernetes_config_map_v1_data.app")
			s.live("configmap/shared", ".data", `{"own":"yes","release":"1"}`)
			s.expect(s.Wrapped, succeeds, "destroy", "-auto-approve")
			s.live("configmap/shared", ".data", `{"own":"yes"}`)
		})
	}
}
