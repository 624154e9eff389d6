package terraform_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

func TestEveryKindOfPlanIsClean(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap + widget})
	s.apply()
	s.plan(succeeds, "-refresh=false")
	s.kubectl(cluster.Controller, "label", "configmap/app", "owner=operator", "--field-manager=operator")
	s.expect(s.Wrapped, succeeds, "refresh")
	s.plan(succeeds, "-refresh-only")

	result := s.plan(succeeds, "-json")
	for line := range strings.Lines(result.Stdout) {
		if !json.Valid([]byte(line)) {
			t.Errorf("-json printed %q", line)
		}
	}
	if want := "hooktrail: hid 3 injected fields on 2 objects\n"; result.Stderr != want {
		t.Errorf("standard error: got %q, want %q", result.Stderr, want)
	}
	result = s.expect(s.Hooktrail, succeeds, "run", "--explain", "--", s.Program, "plan")
	shows(t, result.Stderr, `ConfigMap \S+/app: metadata.labels.owner: added by a controller\n.*Widget \S+/app: spec.parameters.injected: added by a webhook\n`)

	s.apply("-refresh=false", "-var=v=2")
	s.live("configmap/app", ".metadata.labels.injected", "fromHook")
	s.expect(s.Wrapped, succeeds, "destroy", "-auto-approve")
	if left := s.kubectl(cluster.Deployer, "get", "configmaps,widgets", "-o", "name"); left != "" {
		t.Errorf("destroy left %s", left)
	}
}

func TestImport(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap + widget})
	s.apply()
	assert.NoError(t, os.Remove(filepath.Join(s.Dir, "terraform.tfstate")))
	s.expect(s.Wrapped, succeeds, "import", "kubernetes_config_map_v1.app", s.namespace+"/app")
	s.plan(succeeds, "-target=kubernetes_config_map_v1.app")

	assert.NoError(t, s.WriteFile("import.tf", `import {
  to = kubernetes_manifest.app
  id = "apiVersion=example.com/v1,kind=Widget,namespace=${var.ns},name=app"
}`))
	if output := s.apply().Output; strings.Contains(output, `"fromHook" -> null`) {
		t.Errorf("the import shows the injection's removal:\n%s", output)
	}
	s.plan(succeeds)
	s.live("widget/app", ".spec.parameters.injected", "fromHook")
}

func TestDirectoriesModulesAndCaches(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{SkipInit: true, CLI: lab.OpenTofu, Files: map[string]string{
		"my stack/main.tf":     variables + "module \"app\" {\n  source = \"./app\"\n  ns = var.ns\n}",
		"my stack/app/main.tf": variables + configMap,
		"cache/.keep":          "",
	}})
	mirror, err := lab.Provider3.Mirror()
	assert.NoError(t, err)
	s.Env = append(s.Env, "TF_DATA_DIR=data", "TF_PLUGIN_CACHE_DIR="+filepath.Join(s.Dir, "cache"))
	if result := s.expect(s.Wrapped, succeeds, "-chdir=my stack", "init", "-plugin-dir="+mirror); strings.Contains(result.Output, "hooktrail:") {
		t.Errorf("init did not go through untouched:\n%s", result.Output)
	}
	// The lock file as Git checks it out on Windows.
	lock := s.read("my stack/.terraform.lock.hcl")
	assert.NoError(t, s.WriteFile("my stack/.terraform.lock.hcl", "\ufeff"+strings.ReplaceAll(lock, "\n", "\r\n")))
	s.expect(s.Wrapped, succeeds, "-chdir=my stack", "apply", "-auto-approve")
	shows(t, s.expect(s.Wrapped, succeeds, "-chdir=my stack", "plan", "-detailed-exitcode").Stderr, "hid 1 injected field on 1 object")
}

func TestDropInLink(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap})
	binary, err := cluster.Binary()
	assert.NoError(t, err)
	links := t.TempDir()
	link := filepath.Join(links, "terraform")
	assert.NoError(t, os.Symlink(binary, link))
	s.Env = append(s.Env, "PATH="+links+string(os.PathListSeparator)+filepath.Dir(s.Program), "HOOKTRAIL_EXPLAIN=1")
	linked := func(ctx context.Context, args ...string) (lab.Result, error) { return s.Run(ctx, link, args...) }
	shows(t, s.expect(linked, succeeds, "--version").Stdout, `^Terraform v`)
	s.expect(linked, succeeds, "apply", "-auto-approve")
	shows(t, s.expect(linked, succeeds, "plan", "-detailed-exitcode").Stderr, "metadata.labels.injected")
}

func TestWithoutTheProvider(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: `resource "terraform_data" "app" {}`})
	s.plan(hasChanges)
	s.apply()
	s.plan(succeeds)
}

func TestWithoutARecorder(t *testing.T) {
	t.Parallel()
	s := newSiteIn(t, lab.StartForTest(t, lab.Options{}), lab.WorkspaceOptions{Config: configMap + widget})
	s.apply()
	s.apply("-var=v=2")
	shows(t, s.plan(succeeds, "-var=v=2").Stderr, "hid 2 injected fields on 2 objects")
	if stored := s.kubectl(s.cluster.Deployer, "get", "configmap/app", "widget/app", "-o", "yaml", "--show-managed-fields"); strings.Contains(stored, "hooktrail") {
		t.Errorf("the relay left a trace:\n%s", stored)
	}
}

func TestTheTestCommand(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap + widget, Files: map[string]string{"main.tftest.hcl": `
run "apply" {
  assert {
    condition     = length(kubernetes_config_map_v1.app.metadata[0].labels) == 1
    error_message = "The injected label shows."
  }
}`}})
	shows(t, s.expect(s.Wrapped, succeeds, "test", "-no-color").Output, "1 passed, 0 failed")
}
