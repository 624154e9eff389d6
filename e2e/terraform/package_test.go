package terraform_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

func (s *site) read(name string) string {
	s.t.Helper()
	return assert.ReadFile(s.t, filepath.Join(s.Dir, name))
}

func (s *site) initStock() (lab.Result, error) {
	mirror, err := lab.Provider3.Mirror()
	assert.NoError(s.t, err)
	return s.Plain(s.t.Context(), "init", "-plugin-dir="+mirror)
}

func TestAnInstalledPackageFiltersPlainRuns(t *testing.T) {
	const lock = ".terraform.lock.hcl"
	for _, cli := range []lab.CLI{lab.Terraform, lab.OpenTofu} {
		t.Run(string(cli), func(t *testing.T) {
			s := newSite(t, lab.WorkspaceOptions{CLI: cli, Config: widget + "module \"app\" {\n  source = \"./app\"\n  ns = var.ns\n  v = var.v\n}", Files: map[string]string{
				"app/main.tf": variables + configMap,
			}})
			stockLock := s.read(lock)
			shows(t, s.expect(s.Hooktrail, succeeds, "provider", "install").Stdout, `Wrapped \S+/hashicorp/kubernetes 3.1.0 for \w+: h1:.*init -upgrade`)
			s.expect(s.Plain, succeeds, "apply", "-auto-approve")
			s.expect(s.Plain, succeeds, "plan", "-detailed-exitcode")
			// With the prefix too, there is one relay.
			shows(t, s.plan(succeeds).Stderr, "^hooktrail: hid 2 injected fields on 2 objects\n$")

			// A colleague's clone has no .terraform.
			pinned := s.read(lock)
			assert.NoError(t, os.RemoveAll(filepath.Join(s.Dir, ".terraform")))
			if result, err := s.initStock(); err != nil || result.ExitCode == 0 || !strings.Contains(result.Output, "checksum") {
				t.Fatalf("the stock provider passes init (%v):\n%s", err, result.Output)
			}
			assert.NoError(t, os.RemoveAll(filepath.Join(s.Dir, ".terraform")))
			s.expect(s.Plain, succeeds, "init")
			s.expect(s.Hooktrail, succeeds, "provider", "install")
			if s.read(lock) != pinned {
				t.Errorf("the lock file has changed to:\n%s", s.read(lock))
			}

			s.expect(s.Plain, succeeds, "plan", "-var=v=2", "-out=saved")
			elsewhere := *s.Workspace
			elsewhere.Dir = s.Dir + "-copy"
			s.expect(func(ctx context.Context, args ...string) (lab.Result, error) { return s.Run(ctx, "cp", args...) }, succeeds, "-R", s.Dir, elsewhere.Dir)
			assert.NoError(t, os.RemoveAll(s.Dir))
			s.Workspace = &elsewhere
			s.expect(s.Plain, succeeds, "apply", "saved")
			s.live("configmap/app", ".metadata.labels.injected", "fromHook")
			s.live("widget/app", ".spec.parameters.release", "2")
			s.expect(s.Plain, succeeds, "plan", "-var=v=2", "-detailed-exitcode")

			s.expect(s.Hooktrail, succeeds, "provider", "uninstall")
			if _, err := os.Stat(filepath.Join(s.Dir, "terraform.d")); err == nil || s.read(lock) != stockLock {
				t.Errorf("terraform.d is left (%v), or the lock file is another:\n%s", err, s.read(lock))
			}
			shows(t, s.expect(s.Plain, hasChanges, "plan", "-var=v=2", "-detailed-exitcode").Output, "fromHook")
		})
	}
}

func TestAPackageSpeaksInDiagnostics(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap, Packaged: true})
	s.apply()
	shows(t, s.expect(s.As(cluster.Deployer, "HOOKTRAIL_EXPLAIN=1").Plain, succeeds, "plan").Stdout, "Warning: hooktrail hides injections in ConfigMap.*metadata.labels.injected: added")
	for setting, cause := range map[string]string{"HOOKTRAIL_WITHOUT_REPAIR=all": `unknown\s+repair`, "HOOKTRAIL_SUMMARY=plan.txt": `must\s+end\s+in`} {
		shows(t, s.expect(s.As(cluster.Deployer, setting).Plain, fails, "plan").Output, cause)
	}
	if log := s.expect(s.As(cluster.Deployer, "TF_LOG_PROVIDER=debug").Plain, succeeds, "plan").Stderr; !strings.Contains(log, "Reading config map") {
		t.Errorf("the provider's log is missing:\n%.2000s", log)
	}
}

// Each phase has a process of its own, and Terraform demands that the apply plans what the plan did.
func TestAPackageAppliesASavedPlanAsItWasMade(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap})
	s.expect(s.Plain, succeeds, "apply", "-auto-approve")
	s.expect(s.Hooktrail, succeeds, "provider", "install")
	assert.NoError(t, cluster.RemoveWebhook(t.Context(), s.namespace+"-label"))
	s.expect(s.Plain, succeeds, "plan", "-detailed-exitcode")

	shows(t, s.expect(s.As(cluster.Deployer, "HOOKTRAIL_READMIT=1").Plain, succeeds, "plan", "-out=saved").Output, "drops metadata.labels.injected")
	s.expect(s.Plain, succeeds, "apply", "saved")
	s.live("configmap/app", ".metadata.labels.injected", "")
}

func TestAPackageAppliesAReadersPlan(t *testing.T) {
	t.Parallel()
	s := newSiteIn(t, lab.StartForTest(t, lab.Options{}), lab.WorkspaceOptions{Config: configMap})
	s.expect(s.Plain, succeeds, "apply", "-auto-approve")
	s.expect(s.Hooktrail, succeeds, "provider", "install")
	s.expect(s.Plain, succeeds, "plan", "-detailed-exitcode")
	reader, err := s.cluster.Reader(t.Context())
	assert.NoError(t, err)
	shows(t, s.expect(s.As(reader).Plain, hasChanges, "plan", "-detailed-exitcode", "-out=saved").Output, `"injected" = "fromHook" -> null.*could not be asked`)
	shows(t, s.expect(s.Plain, succeeds, "apply", "saved").Output, "1 changed")
}
