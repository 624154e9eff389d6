// Package compat_test checks that this checkout opens what earlier releases stored.
package compat_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/e2e/scenario"
)

// releases are the commits that wrote formats of their own, the latest first.
var releases = []string{"271a54a", "35ff4ca"}

// TestUpgrades plays each file in a folder of testdata, after the keys in the file that has the folder's name.
func TestUpgrades(t *testing.T) {
	paths, err := filepath.Glob("testdata/*/*.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no scenarios (error: %v)", err)
	}
	cluster := lab.StartForTest(t, lab.Options{AuditPolicy: lab.WritesAuditPolicy})
	played := releases[:1]
	if os.Getenv("HOOKTRAIL_ALL_SCENARIOS") != "" {
		played = releases
	}
	for _, release := range played {
		released := buildRelease(t, release)
		// Each scenario runs its own recorder, so they take turns.
		for _, path := range paths {
			name := scenario.Name(path) + "-" + release
			t.Run(name, func(t *testing.T) {
				s, err := scenario.LoadParts(filepath.Dir(path)+".yaml", path)
				if err != nil {
					t.Fatal(err)
				}
				p, err := s.SetUp(t.Context(), cluster, scenario.Setting{Namespace: name, Released: released})
				if err == nil {
					err = p.Run(t.Context())
				}
				if err != nil {
					t.Fatalf("%s\n%v", s.About, err)
				}
			})
		}
	}
}

func buildRelease(t *testing.T, release string) string {
	t.Helper()
	source := t.TempDir()
	binary := filepath.Join(source, "hooktrail")
	for _, command := range [][]string{
		{script(t, "released.sh"), release, source},
		{"go", "build", "-C", source, "-buildvcs=false", "-ldflags=-s -w", "-o", binary, "./cmd/hooktrail"},
	} {
		if output, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("building the release: %v\n%s", err, output)
		}
	}
	return binary
}

func script(t *testing.T, name string) string {
	t.Helper()
	checkout, err := lab.Checkout()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(checkout, "hack", name)
}
