package scenario_test

import (
	"flag"
	"hash/crc32"
	"maps"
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

// isInQuickRun keeps `make test` short. It takes the families that guard a promise against one known
// fault each, and an eighth of the rest, whose files vary a few paths. The choice depends on the name alone.
func isInQuickRun(name string) bool {
	family, _, _ := strings.Cut(name, "-")
	return slices.Contains([]string{"exact", "helm", "parity", "review"}, family) || crc32.ChecksumIEEE([]byte(name))%8 == 0
}

// A combination plays the scenarios in its sample, or those of [isInQuickRun] if it has none.
type combination struct {
	cli      lab.CLI
	provider lab.Provider
	// packaged combinations play their sample alone, since a package has no stock runs.
	packaged bool
	sample   []string
}

// The samples take one scenario from each of the relay's main paths.
var combinations = []combination{
	{cli: lab.Terraform, provider: lab.Provider3},
	{cli: lab.OpenTofu, provider: lab.Provider3, sample: []string{
		"drift-over-injected", "helm-handed-over", "manifest-sidecar", "meta-injected-keys", "provider-chained-version", "spec-sidecar-first",
		"update-injector-upgraded", "update-keeps-last-label", "zero-label",
	}},
	{cli: lab.Terraform, provider: lab.Provider2, sample: []string{
		"drift-in-injected-list", "manifest-list-append", "meta-create-only", "provider-shared-manager", "spec-sidecar",
		"update-no-added-flags", "update-keeps-beside-removal", "zero-immutable-claim",
	}},
	{cli: lab.OpenTofu, provider: lab.Provider2, sample: []string{"drift-label-by-person"}},
	{cli: lab.Terraform, provider: lab.Provider3, packaged: true, sample: []string{
		"drift-over-injected", "manifest-sidecar", "parity-refresh-only", "parity-unknown-setting", "provider-shared-manager",
		"helm-with-upgrade", "review-not-a-person", "update-after-denial", "update-readmit",
	}},
	{cli: lab.OpenTofu, provider: lab.Provider2, packaged: true, sample: []string{"update-injector-upgraded", "update-write-only-secret"}},
}

// These scenarios must also pass in a cluster that has no recorder. The second list is played only with -all.
var (
	sampleWithoutRecorder = []string{
		"drift-in-injected-list", "drift-over-injected", "drift-under-rewrite", "exact-blind-append", "helm-edited-injection", "manifest-list-reordered",
		"manifest-sidecar", "meta-create-only", "meta-new-value-each-write", "provider-shared-manager",
		"review-old-sidecar", "server-token-volume", "spec-field-removed", "spec-secret-key", "spec-sidecar-first",
	}
	restWithoutRecorder = []string{
		"drift-by-controller", "drift-by-script", "drift-container-by-controller", "drift-key-adopted",
		"drift-key-adopted-same-value", "drift-label-by-person", "manifest-finalizer", "manifest-free-form",
		"manifest-list-append", "manifest-map-defaults", "manifest-value-rewritten", "meta-first-annotation",
		"meta-injected-keys", "meta-pod-template", "meta-second-round", "meta-value-rewritten",
		"meta-whole-map-replaced", "provider-chained-version", "provider-resource-version",
		"provider-token-without-account", "server-quantity-respelled", "server-string-data", "spec-image-mirror",
		"spec-load-balancer-class", "spec-managed-platform", "spec-sidecar",
	}
)

// TestScenarios plays in three phases on one cluster, since a recorder serves all of it.
func TestScenarios(t *testing.T) {
	scenarios := load(t)
	named := slices.Concat(sampleWithoutRecorder, restWithoutRecorder)
	for _, c := range combinations {
		named = append(named, c.sample...)
	}
	for _, name := range named {
		if scenarios[name] == nil {
			t.Fatalf("a sample names %s, which is not in testdata", name)
		}
	}
	cluster := lab.StartForTest(t, scenario.ClusterOptions())
	playCombinations := func(ownRecorder bool) {
		for _, c := range combinations {
			label := string(c.cli) + "-" + string(c.provider)
			if c.packaged {
				label += "p"
			}
			for _, name := range slices.Sorted(maps.Keys(scenarios)) {
				// The Helm provider of the same age as provider 2 is too old to be checked.
				playsAll := *all && !c.packaged && (c.provider == lab.Provider3 || !strings.HasPrefix(name, "helm-"))
				if s := scenarios[name]; s.OwnsRecorder() == ownRecorder && (playsAll || c.sample == nil && isInQuickRun(name) || slices.Contains(c.sample, name)) {
					t.Run(label+"/"+name, func(t *testing.T) {
						play(t, cluster, s, scenario.Setting{Namespace: name + "-" + label, CLI: c.cli, Provider: c.provider, Packaged: c.packaged})
					})
				}
			}
		}
	}

	t.Run("no-recorder", func(t *testing.T) {
		names := sampleWithoutRecorder
		if *all {
			names = slices.Concat(names, restWithoutRecorder)
		}
		for _, name := range names {
			t.Run(name, func(t *testing.T) {
				play(t, cluster, scenarios[name], scenario.Setting{Namespace: name + "-no-recorder"})
			})
		}
	})
	playCombinations(true)
	playCombinations(false)
	// The last phase's subtests now wait in t.Parallel, and go on when this function returns.
	if _, err := cluster.StartRecorder(t.Context()); err != nil {
		t.Fatal(err)
	}
}

// play calls t.Parallel at the point from which the scenario needs the shared recorder. One with its own plays alone.
func play(t *testing.T, cluster *lab.Cluster, s *scenario.Scenario, setting scenario.Setting) {
	t.Helper()
	if !s.OwnsRecorder() && !s.AppliedBeforeInstall {
		t.Parallel()
	}
	p, err := s.SetUp(t.Context(), cluster, setting)
	if err != nil {
		t.Fatalf("%s\nset-up: %v", s.About, err)
	}
	if !s.OwnsRecorder() && s.AppliedBeforeInstall {
		t.Parallel()
	}
	if err := p.Run(t.Context()); err != nil {
		t.Fatalf("%s\n%v", s.About, err)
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
