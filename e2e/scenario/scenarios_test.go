package scenario_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/e2e/scenario"
)

var all = flag.Bool("all", os.Getenv("HOOKTRAIL_ALL_SCENARIOS") != "",
	"play every scenario with both programs and both providers")

// A combination plays the scenarios in its sample, or all of them if it has none.
type combination struct {
	cli      lab.CLI
	provider lab.Provider
	sample   []string
}

// The samples take one scenario from each of the relay's main paths.
var combinations = []combination{
	{cli: lab.Terraform, provider: lab.Provider3},
	{cli: lab.OpenTofu, provider: lab.Provider3, sample: []string{
		"drift-over-injected", "manifest-sidecar", "meta-injected-keys", "provider-chained-version", "spec-sidecar-first",
	}},
	{cli: lab.Terraform, provider: lab.Provider2, sample: []string{
		"drift-in-injected-list", "manifest-list-append", "meta-create-only", "provider-shared-manager", "spec-sidecar",
	}},
	{cli: lab.OpenTofu, provider: lab.Provider2, sample: []string{"drift-label-by-person"}},
}

func TestScenarios(t *testing.T) {
	scenarios := load(t)
	cluster := lab.StartForTest(t, lab.Options{Controllers: []string{"serviceaccount", "serviceaccount-token", "deployment", "persistentvolume-binder"}})
	for _, c := range combinations {
		for _, name := range c.sample {
			if scenarios[name] == nil {
				t.Errorf("the sample names %s, which is not in testdata", name)
			}
		}
		label := string(c.cli) + "-" + string(c.provider)
		for name, s := range scenarios {
			if *all || c.sample == nil || slices.Contains(c.sample, name) {
				t.Run(label+"/"+name, func(t *testing.T) {
					play(t, cluster, s, scenario.Setting{Namespace: name + "-" + label, CLI: c.cli, Provider: c.provider})
				})
			}
		}
	}
	// Every subtest now waits in t.Parallel, and goes on when this function returns.
	if _, err := cluster.StartRecorder(t.Context()); err != nil {
		t.Fatal(err)
	}
}

// play calls t.Parallel at the point from which the scenario needs the recorder.
func play(t *testing.T, cluster *lab.Cluster, s *scenario.Scenario, setting scenario.Setting) {
	t.Helper()
	if !s.AppliedBeforeInstall {
		t.Parallel()
	}
	p, err := s.SetUp(t.Context(), cluster, setting)
	if err != nil {
		t.Fatalf("%s\nset-up: %v", s.About, err)
	}
	if s.AppliedBeforeInstall {
		t.Parallel()
	}
	if err := p.Run(t.Context()); err != nil {
		t.Fatalf("%s\n%v", s.About, err)
	}
}

func TestPlayerReportsEachKindOfShortfall(t *testing.T) {
	const head = `
about: A label is injected.
object: configmap/app
webhooks: [{resources: [configmaps], edits: [{set: /metadata/labels/injected, value: 'one'}]}]
terraform: |
  resource "kubernetes_config_map_v1" "app" {
    metadata {
      name      = "app"
      namespace = var.ns
    }
  }
steps: `
	cluster := lab.StartForTest(t, lab.Options{})
	for name, test := range map[string]struct{ steps, want string }{
		"apply": {`[{apply: fails, stock: true}]`, "step 1: apply: want fails, got ok"},
		"plan":  {`[{plan: empty, stock: true}]`, "step 1: plan: want empty, got changes"},
		"shows": {`[{plan: changes, stock: true, shows: injected}]`, "step 1: the output lacks /injected/"},
		"hides": {`[{plan: changes, stock: true, hides: 'create.*app'}]`, "step 1: the output holds /create.*app/"},
		"patch": {`[{patch: {}, as: person, manager: kubectl-edit}]`, `configmaps "app" not found`},
		"live": {
			`[{webhook: 0, edits: [{set: /data/n, value: two}]}, {apply: ok, stock: true}, {live: {/data/n: one}}]`,
			`step 3: live /data/n: want "one", got "two"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, err := scenario.Parse([]byte(head + test.steps))
			if err != nil {
				t.Fatal(err)
			}
			p, err := s.SetUp(t.Context(), cluster, scenario.Setting{Namespace: name})
			if err != nil {
				t.Fatal(err)
			}
			if err := p.Run(t.Context()); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %q", err, test.want)
			}
		})
	}
}

func load(t *testing.T) map[string]*scenario.Scenario {
	t.Helper()
	paths, err := filepath.Glob("testdata/*")
	if err != nil {
		t.Fatal(err)
	}
	scenarios := map[string]*scenario.Scenario{}
	for _, path := range paths {
		if scenarios[scenario.Name(path)], err = scenario.Load(path); err != nil {
			t.Fatal(err)
		}
	}
	return scenarios
}
