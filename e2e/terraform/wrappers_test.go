package terraform_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

// searchPath is a PATH with the pinned programs.
func (s *site) searchPath() string {
	return "PATH=" + filepath.Dir(s.Program) + string(os.PathListSeparator) + os.Getenv("PATH")
}

func TestScriptsAndMakeAreFiltered(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap, Files: map[string]string{"Makefile": "plan:\n\tcd / && terraform -chdir=$(CURDIR) plan -detailed-exitcode\n"}})
	s.Env = append(s.Env, s.searchPath())
	run := func(status int, args ...string) string {
		t.Helper()
		return s.expect(s.Hooktrail, status, append([]string{"run"}, args...)...).Stderr
	}
	const hid = "hooktrail: hid 1 injected field on 1 object\n$"
	shows(t, run(succeeds, "--", "sh", "-c", "terraform apply -auto-approve && terraform plan -detailed-exitcode"), "^"+hid)
	shows(t, run(succeeds, "--explain", "--", "make", "plan"), "^hooktrail: ConfigMap [^\n]*injected: added by a webhook\n"+hid)
	// A wrapper that knows Terraform by its path, and takes Terraform's arguments.
	assert.NoError(t, s.WriteFile("tf", "#!/bin/sh\nexec "+s.Program+` "$@"`))
	assert.NoError(t, os.Chmod(filepath.Join(s.Dir, "tf"), 0o700))
	shows(t, run(succeeds, "--", "./tf", "plan", "-detailed-exitcode"), "^"+hid)
	shows(t, run(hasChanges, "--", "sh", "-c", s.Program+" plan -detailed-exitcode"), "^hooktrail: nothing was filtered")
	run(7, "--", "sh", "-c", "exit 7")
}

func TestTerragruntIsFiltered(t *testing.T) {
	files := map[string]string{}
	for _, unit := range []string{"a", "b"} {
		files[unit+"/main.tf"] = variables + strings.ReplaceAll(configMap, `name      = "app"`, `name      = "`+unit+`"`)
		files[unit+"/terragrunt.hcl"] = ""
	}
	s := newSite(t, lab.WorkspaceOptions{SkipInit: true, Files: files})
	assert.NoError(t, os.Remove(filepath.Join(s.Dir, "main.tf")))
	terragrunt, err := lab.Tool("terragrunt")
	assert.NoError(t, err)
	mirror, err := lab.Provider3.Mirror()
	assert.NoError(t, err)
	s.Env = append(s.Env, s.searchPath(), "TF_CLI_ARGS_init=-no-color -plugin-dir="+mirror, "TG_NON_INTERACTIVE=true", "XDG_CACHE_HOME="+filepath.Join(s.Dir, ".cache"))
	runAll := func(args ...string) string {
		t.Helper()
		return s.expect(s.Hooktrail, succeeds, append([]string{"run", "--summary=plan.md", "--", terragrunt, "run", "--all"}, args...)...).Stderr
	}
	const hid = "hooktrail: hid 2 injected fields on 2 objects\n$"
	shows(t, runAll("apply"), hid)
	shows(t, runAll("--", "plan", "-detailed-exitcode"), hid)
	shows(t, s.read("plan.md"), "`kubernetes_config_map_v1.app`, `ConfigMap \\S+/a`.*`kubernetes_config_map_v1.app`, `ConfigMap \\S+/b`")

	tofu, err := lab.Tool("tofu")
	assert.NoError(t, err)
	shows(t, runAll("--tf-path", tofu, "--", "plan", "-detailed-exitcode"), hid)
	s.Env = append(s.Env, "TG_TF_PATH="+tofu)
	shows(t, runAll("--", "plan", "-detailed-exitcode"), hid)
}
