package release_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestGoInstallFromAClone(t *testing.T) {
	origin, home := t.TempDir(), t.TempDir()
	// A fresh commit of the working tree, so that uncommitted work is tested and ignored files are left out.
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	run(t, origin, "git", "init", "--bare")
	for _, args := range [][]string{{"add", "--all"}, {"commit", "--message=Test"}} {
		git := []string{"git", "--git-dir=" + origin, "--work-tree=.", "-c", "user.name=test", "-c", "user.email=test@example.com"}
		run(t, checkout(t), append(git, args...)...)
	}
	run(t, home, "git", "clone", "file://"+filepath.ToSlash(origin), "source")

	source := filepath.Join(home, "source")
	t.Setenv("GOBIN", home)
	run(t, source, "go", "install", "./cmd/hooktrail")
	if err := os.RemoveAll(source); err != nil {
		t.Fatal(err)
	}
	playMainJob(t, filepath.Join(home, "hooktrail"))
}
