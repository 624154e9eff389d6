package release_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/hooktrail/hooktrail/internal/assert"
)

func TestDist(t *testing.T) {
	dist, home := t.TempDir(), t.TempDir()
	run(t, checkout(t), "make", "dist", "DIST="+dist, "VERSION="+version, "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
	archive := fmt.Sprintf("hooktrail_%s_%s_%s.tar.gz", version, runtime.GOOS, runtime.GOARCH)
	chart := "hooktrail-" + version[1:] + ".tgz"
	checksum := func(name string) string {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(assert.ReadFile(t, filepath.Join(dist, name)))))
	}
	run(t, home, "tar", "-xzf", filepath.Join(dist, archive))
	binary := filepath.Join(home, "hooktrail")

	t.Run("checksums", func(t *testing.T) {
		for _, name := range []string{archive, chart, "hooktrail.yaml"} {
			assert.Contains(t, "checksums.txt", assert.ReadFile(t, filepath.Join(dist, "checksums.txt")), checksum(name)+"  "+name+"\n")
		}
	})
	t.Run("licences", func(t *testing.T) {
		assert.Contains(t, "LICENSE", assert.ReadFile(t, filepath.Join(home, "LICENSE")), "Apache License")
		assert.Contains(t, "THIRD_PARTY_LICENSES", assert.ReadFile(t, filepath.Join(home, "THIRD_PARTY_LICENSES")),
			"k8s.io/client-go", "Mozilla Public License")
	})
	t.Run("chart names this version's image", func(t *testing.T) {
		assert.Contains(t, "the rendered chart", run(t, dist, tool(t, "helm"), "template", "hooktrail", chart, "-n", "hooktrail"), ":"+version)
	})
	t.Run("kubectl plugin", func(t *testing.T) {
		assert.Contains(t, "the krew manifest", assert.ReadFile(t, filepath.Join(dist, "hooktrail.yaml")),
			"version: "+version, "sha256: "+checksum(archive), "/"+version+"/"+archive, "bin: hooktrail\n")
		kubectl, plugins := tool(t, "kubectl"), t.TempDir()
		if err := os.Symlink(binary, filepath.Join(plugins, "kubectl-hooktrail")); err != nil {
			t.Fatal(err)
		}
		t.Setenv("PATH", plugins)
		assert.Contains(t, "kubectl hooktrail version", run(t, home, kubectl, "hooktrail", "version"), version)
	})
	t.Run("main job", func(t *testing.T) { playMainJob(t, binary) })
}
