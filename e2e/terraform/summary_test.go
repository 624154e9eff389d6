package terraform_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

const secrets = `
provider "kubernetes" { alias = "other" }
resource "kubernetes_secret_v1" "app" {
  provider = kubernetes.other
  for_each = toset(["app"])
  metadata {
    name      = each.key
    namespace = var.ns
  }
  data = { password = "hunter2" }
}`

type summaryFile struct {
	HiddenFields int
	Resources    []summaryResource
}

type summaryResource struct {
	Address, Type          string
	Hidden, Updates, Drift []summaryField
}

type summaryField struct {
	Path, Op, Evidence string
	Managers           []string
}

func TestASummaryIsTheSameInEveryMode(t *testing.T) {
	const manager = "x` <b>@all"
	s := newSite(t, lab.WorkspaceOptions{Config: configMap + widget + secrets})
	s.Env = append(s.Env, s.searchPath())
	s.inject("key", "secrets", []string{"data", "token"})
	s.apply()
	s.kubectl(cluster.Person, "patch", "secret/app", "--field-manager="+manager, "-p", `{"stringData":{"password":"edited-by-hand"}}`)
	assert.NoError(t, cluster.RemoveWebhook(t.Context(), s.namespace+"-label"))
	s.Env = append(s.Env, "HOOKTRAIL_READMIT=1")

	added := func(path string) []summaryField { return []summaryField{{Path: path, Op: "added", Evidence: "record"}} }
	want := summaryFile{3, []summaryResource{
		{
			Address: "kubernetes_config_map_v1.app", Type: "kubernetes_config_map_v1", Hidden: added("metadata.labels.injected"),
			Updates: []summaryField{{Path: "metadata.labels.injected", Op: "removed"}},
		},
		{
			Address: `kubernetes_secret_v1.app["app"]`, Type: "kubernetes_secret_v1", Hidden: []summaryField{{Path: "data.token", Op: "added", Evidence: "record"}},
			Drift: []summaryField{{Path: "data.password", Managers: []string{manager}}},
		},
		{Address: "kubernetes_manifest.app", Type: "kubernetes_manifest", Hidden: added("spec.parameters.injected")},
	}}
	check := func(mode string) {
		t.Helper()
		var got summaryFile
		assert.NoError(t, json.Unmarshal([]byte(s.read("plan.json")), &got))
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", mode, diff)
		}
		assert.NoError(t, s.WriteFile("plan.json", "{}"))
	}
	shows(t, s.expect(s.Hooktrail, succeeds, "run", "--summary=plan.json", "--", s.Program, "plan").Stderr, "hid 3 injected fields")
	check("with the prefix")
	shows(t, s.expect(s.Hooktrail, succeeds, "run", "--summary=plan.json", "--", "sh", "-c", "terraform plan; terraform plan").Stderr, "hid 3 injected fields")
	check("through a script")
	s.expect(s.Hooktrail, succeeds, "provider", "install")
	s.expect(s.As(cluster.Deployer, "HOOKTRAIL_SUMMARY=plan.json").Plain, succeeds, "plan")
	check("as a provider")

	inMarkdown := s.As(cluster.Deployer, "HOOKTRAIL_SUMMARY=plan.md")
	s.expect(inMarkdown.Plain, succeeds, "plan")
	markdown := s.read("plan.md")
	shows(t, markdown, "Hid 3 injected fields on 3 objects.*`data.password`: set by `` x` <b>@all ``.*drops `metadata.labels.injected`")
	for _, value := range []string{"hunter2", "edited-by-hand", "fromHook"} {
		if strings.Contains(markdown, value) {
			t.Errorf("the summary holds %q:\n%s", value, markdown)
		}
	}
	s.expect(inMarkdown.Plain, succeeds, "plan", "-target=kubernetes_manifest.app")
	shows(t, s.read("plan.md"), "Hid 1 injected field on 1 object")
}

func TestASummaryNamesWhatWentUnfiltered(t *testing.T) {
	// An exec block that is not known until apply leaves hooktrail without a line.
	s := newSite(t, lab.WorkspaceOptions{Config: configMap + `
resource "terraform_data" "cluster" { input = { plugins = [], version = var.v } }
provider "kubernetes" {
  dynamic "exec" {
    for_each = terraform_data.cluster.output.plugins
    content {
      api_version = "client.authentication.k8s.io/v1"
      command     = exec.value
    }
  }
}`})
	s.apply()
	result := s.expect(s.Hooktrail, succeeds, "run", "--summary=plan.md", "--", s.Program, "plan", "-var=v=2")
	shows(t, result.Stderr, "; 1 resource went unfiltered\n$")
	shows(t, s.read("plan.md"), "went unfiltered\n\n- `kubernetes_config_map_v1.app`, `ConfigMap \\S+/app`\n  - `the provider's settings are not known until apply`")
}

func TestASummaryOfARefreshHasItsDrift(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap})
	s.apply()
	s.kubectl(cluster.Person, "label", "--overwrite", "configmap/app", "team=other")
	s.expect(s.Hooktrail, succeeds, "run", "--summary=plan.md", "--", s.Program, "plan", "-refresh-only")
	shows(t, s.read("plan.md"), "Drift that remains.*`metadata.labels.team`: set by `kubectl-label`")
}
