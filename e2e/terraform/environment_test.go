//go:build linux

package terraform_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

func (s *site) writeScript(name, commands string) string {
	s.t.Helper()
	assert.NoError(s.t, s.WriteFile(name, "#!/bin/sh\n"+commands))
	assert.NoError(s.t, os.Chmod(filepath.Join(s.Dir, name), 0o700))
	return filepath.Join(s.Dir, name)
}

func (s *site) configMaps() string {
	s.t.Helper()
	return strings.TrimSpace(s.kubectl(s.cluster.Deployer, "get", "configmaps", "-l", "team=web", "-o", "name"))
}

func provisioner(command, kubeconfig string) string {
	return fmt.Sprintf(`
resource "terraform_data" "nested" {
  provisioner "local-exec" {
    command     = %q
    environment = { KUBE_CONFIG_PATH = %q }
  }
}`, command, kubeconfig)
}

// In each case, hooktrail's own variables name the package's cluster, and Terraform's name the other.
func TestEachTerraformReachesItsOwnCluster(t *testing.T) {
	t.Parallel()
	other := lab.StartForTest(t, lab.Options{})
	sites := func(t *testing.T, options lab.WorkspaceOptions) (here, there *site) {
		t.Helper()
		options.Config = configMap
		return newSiteIn(t, cluster, lab.WorkspaceOptions{Config: widget}), newSiteIn(t, other, options)
	}
	arrives := func(t *testing.T, here, there *site) {
		t.Helper()
		assert.Equal(t, "in the caller's cluster", here.configMaps(), "")
		assert.Equal(t, "in Terraform's cluster", there.configMaps(), "configmap/app")
	}

	for name, file := range map[string]string{"script": "tf.sh", "shim": "shims/terraform"} {
		t.Run(name, func(t *testing.T) {
			here, there := sites(t, lab.WorkspaceOptions{})
			script := here.writeScript(file, fmt.Sprintf(`cd %s && KUBE_CONFIG_PATH=%s exec %s "$@"`, there.Dir, other.Deployer.Kubeconfig, here.Program))
			here.expect(here.Hooktrail, succeeds, "run", "--", script, "apply", "-auto-approve")
			arrives(t, here, there)
			shows(t, here.expect(here.Hooktrail, succeeds, "run", "--", script, "plan", "-detailed-exitcode").Stderr, "hid 1 injected field")
		})
	}
	t.Run("nested by path", func(t *testing.T) {
		here, there := sites(t, lab.WorkspaceOptions{})
		assert.NoError(t, here.WriteFile("nested.tf", provisioner(here.Program+" -chdir="+there.Dir+" apply -auto-approve", other.Deployer.Kubeconfig)))
		shows(t, here.apply().Stderr, "hid 2 injected fields on 2 objects")
		arrives(t, here, there)
	})
	t.Run("nested with init", func(t *testing.T) {
		here, there := sites(t, lab.WorkspaceOptions{SkipInit: true})
		mirror, err := lab.Provider2.Mirror()
		assert.NoError(t, err)
		commands := fmt.Sprintf("cd %s && terraform init -plugin-dir=%s && terraform apply -auto-approve", there.Dir, mirror)
		assert.NoError(t, here.WriteFile("nested.tf", provisioner(commands, other.Deployer.Kubeconfig)))
		here.Env = append(here.Env, here.searchPath())
		shows(t, here.apply().Stderr, "hid 2 injected fields on 2 objects")
		arrives(t, here, there)
	})
}

func TestATerraformThatCannotBeFollowedIsRefused(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap})
	older, err := cluster.NewWorkspace(t.Context(), lab.WorkspaceOptions{Config: variables + configMap, Provider: lab.Provider2})
	assert.NoError(t, err)
	for start, reason := range map[string]string{
		"unshare --map-root-user --mount " + s.Program: `runs\s+in\s+a\s+sandbox`,
		s.Program + " -chdir=" + older.Dir:             `speaks\s+another\s+protocol`,
	} {
		script := s.writeScript("tf.sh", "exec "+start+` "$@"`)
		shows(t, s.expect(s.Hooktrail, fails, "run", "--", script, "apply", "-auto-approve").Output, reason)
		assert.Equal(t, "what was created", s.configMaps(), "")
	}
}

func TestVersionConstraintsHold(t *testing.T) {
	for _, cli := range []lab.CLI{lab.Terraform, lab.OpenTofu} {
		t.Run(string(cli), func(t *testing.T) {
			s := newSite(t, lab.WorkspaceOptions{CLI: cli, Config: configMap + `module "app" { source = "./app" }`, Files: map[string]string{"app/main.tf": ""}})
			s.plan(hasChanges, "-out=saved")
			assert.NoError(t, s.WriteFile("app/main.tf", "terraform {\n required_providers {\n kubernetes = { version = \"~> 2.38\" }\n }\n}"))
			for _, run := range []runner{s.Plain, s.Wrapped} {
				shows(t, s.expect(run, fails, "apply", "-auto-approve").Output, `3.1.0\s+doesn't\s+match\s+the\s+updated\s+version\s+constraints\s+"~>\s+2.38"`)
			}
			assert.Equal(t, "what was created", s.configMaps(), "")
			// A saved plan has its own configuration.
			s.expect(s.Wrapped, succeeds, "apply", "saved")
		})
	}
}

func TestALongTemporaryDirectory(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap})
	parent, err := os.MkdirTemp("/tmp", "") //nolint:usetesting // The length of the path is what is tested.
	assert.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, os.RemoveAll(parent)) })
	// The path of a plugin's socket is 17 characters longer, and Linux allows 107.
	long := filepath.Join(parent, strings.Repeat("x", 90-len(parent)-1))
	assert.NoError(t, os.Mkdir(long, 0o700))
	s.Env = append(s.Env, "TMPDIR="+long)
	s.expect(s.Plain, succeeds, "plan")
	s.apply()
	s.expect(s.Hooktrail, succeeds, "provider", "install")
	s.expect(s.Plain, succeeds, "plan", "-detailed-exitcode")
}
