package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/e2e/lab"
)

func TestDemoHoldsAndCleansUp(t *testing.T) {
	temporary, err := os.MkdirTemp("", "demo") //nolint:usetesting // t.TempDir is too long to hold Unix sockets on macOS.
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(temporary)
	t.Setenv("TMPDIR", temporary)
	t.Setenv("HOOKTRAIL_LAB_KEEP", "")

	var out strings.Builder
	if err := run(t.Context(), &out); err != nil {
		t.Fatalf("%s\n%v", &out, err)
	}
	// The claims and the commands have some of the same words.
	answers := regexp.MustCompile(`(?m)^[#$] .*`).ReplaceAllString(out.String(), "")
	for _, scene := range script("terraform") {
		for _, text := range scene.shows {
			if !strings.Contains(answers, text) {
				t.Errorf("the reader never sees %s:\n%s", text, &out)
			}
		}
	}
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("the demo left %v behind (error: %v)", left, err)
	}
}

func TestSceneRejectsAFalseClaim(t *testing.T) {
	claim := scene{status: 2, shows: []string{"debug"}, hides: []string{"proxy"}}
	for want, result := range map[string]lab.Result{
		"exit status is 0": {Output: "debug"},
		"lacks debug":      {ExitCode: 2},
		"holds proxy":      {ExitCode: 2, Output: "debug proxy"},
	} {
		if err := claim.check(result); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
