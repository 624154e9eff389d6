package compat_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

func TestAMissingReleaseIsExplained(t *testing.T) {
	repository := t.TempDir()
	expect(t, exec.CommandContext(t.Context(), "git", "init", "--bare", repository), 0)
	unpack := exec.CommandContext(t.Context(), script(t, "released.sh"), releases[0], t.TempDir())
	unpack.Env = append(os.Environ(), "GIT_DIR="+repository)
	expect(t, unpack, 1, "is not in this checkout's history", "git fetch --unshallow")
}

func expect(t *testing.T, cmd *exec.Cmd, status int, texts ...string) {
	t.Helper()
	assert.Contains(t, "the output", lab.Expect(t, status)(lab.Run(cmd)).Output, texts...)
}
