// Package release_test installs hooktrail in each way that a user can, outside the checkout, and runs it there.
package release_test

import (
	"os/exec"
	"testing"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/e2e/scenario"
)

const version = "v1.2.3-test"

// run runs a command in dir, and returns its standard output.
func run(t *testing.T, dir string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = dir
	return lab.Expect(t, 0)(lab.Run(cmd)).Stdout
}

func checkout(t *testing.T) string {
	t.Helper()
	dir, err := lab.Checkout()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func tool(t *testing.T, name string) string {
	t.Helper()
	path, err := lab.Tool(name)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// playMainJob uses one binary as both the recorder and the wrapper.
func playMainJob(t *testing.T, binary string) {
	t.Helper()
	cluster := lab.StartForTest(t, lab.Options{Binary: binary})
	if _, err := cluster.StartRecorder(t.Context()); err != nil {
		t.Fatal(err)
	}
	if err := scenario.PlayFile(t.Context(), cluster, "testdata/main-job.yaml"); err != nil {
		t.Fatal(err)
	}
}
