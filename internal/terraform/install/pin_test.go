package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/internal/assert"
)

// pinned returns a fixture without an installed provider, and a network mirror that has both of its platforms.
func pinned(t *testing.T) (f fixture, mirror string) {
	t.Helper()
	t.Setenv("TF_PLUGIN_CACHE_DIR", "")
	t.Setenv("TF_CLI_CONFIG_FILE", os.DevNull)
	f, mirror = newFixture(t), filepath.Join(t.TempDir(), "site")
	_, err := Mirror(stockIn(address+"/3.1.0/"+ownPlatform+"/", ownPlatform).writeTo(t, f.mirror), mirror, Network, f.binaries)
	assert.NoError(t, err)
	assert.NoError(t, os.RemoveAll(filepath.Join(f.dir, ".terraform")))
	return f, mirror
}

func problemsIn(t *testing.T, dir string, withChdir bool) string {
	t.Helper()
	problems, err := Verify(dir, withChdir)
	assert.NoError(t, err)
	return strings.Join(problems, "\n")
}

func TestPinningChangesAllRootsOrNoneAndCanBeUndone(t *testing.T) {
	f, mirror := pinned(t)
	before := filesIn(t, f.dir)
	newer := files{lockName: strings.ReplaceAll(before[lockName], "3.1.0", "3.2.0")}.writeTo(t, t.TempDir())
	if _, err := Pin(mirror, []string{f.dir, newer}); err == nil || !strings.Contains(err.Error(), "3.2.0") {
		t.Errorf("got %v, want an error about the missing version", err)
	}
	wantSame(t, "after the failure", before, filesIn(t, f.dir))

	for range 2 {
		_, err := Pin(mirror, []string{f.dir})
		assert.NoError(t, err)
	}
	locked, err := Locked(f.dir)
	assert.NoError(t, err)
	assert.Equal(t, "hashes", len(locked[0].Hashes), 2)
	assert.Contains(t, "the mirror", filesIn(t, mirror)[address+"/3.1.0.json"], locked[0].Hashes...)
	assert.Equal(t, "problems", problemsIn(t, f.dir, true), "")

	_, err = Unpin([]string{f.dir})
	assert.NoError(t, err)
	wantSame(t, "after the undoing", before, filesIn(t, f.dir))
}

func TestVerifyNamesEachWayToTheStockProvider(t *testing.T) {
	configure := func(t *testing.T, text string) {
		t.Setenv("TF_CLI_CONFIG_FILE", filepath.Join(files{"rc": text}.writeTo(t, t.TempDir()), "rc"))
	}
	for cause, spoil := range map[string]func(*testing.T, fixture){
		"allows the stock": func(t *testing.T, f fixture) {
			files{lockName: strings.Replace(filesIn(t, f.dir)[lockName], "hashes = [", `hashes = ["zh:stock",`, 1)}.writeTo(t, f.dir)
		},
		"installed package is the stock": func(t *testing.T, f fixture) { stockIn(cached, ownPlatform).writeTo(t, f.dir) },
		"No lock file":                   func(t *testing.T, f fixture) { assert.NoError(t, os.Remove(filepath.Join(f.dir, lockName))) },
		"cache /shared":                  func(t *testing.T, _ fixture) { t.Setenv("TF_PLUGIN_CACHE_DIR", "/shared") },
		"cache /configured": func(t *testing.T, _ fixture) {
			configure(t, "# plugin_cache_dir = \"/old\"\nplugin_cache_dir = \"/configured\"")
		},
		"dev_overrides": func(t *testing.T, _ fixture) {
			configure(t, "provider_installation {\n dev_overrides {\n \"hashicorp/kubernetes\" = \"/build\"\n }\n}")
		},
	} {
		t.Run(cause, func(t *testing.T) {
			f, mirror := pinned(t)
			_, err := Pin(mirror, []string{f.dir})
			assert.NoError(t, err)
			t.Setenv("TF_PLUGIN_CACHE_DIR", "/cache/hooktrail")
			assert.Equal(t, "problems with a cache of its own", problemsIn(t, f.dir, false), "")
			t.Setenv("TF_PLUGIN_CACHE_DIR", "")
			spoil(t, f)
			assert.Contains(t, "problems", problemsIn(t, f.dir, false), cause)
		})
	}
}

func TestChdirMissesAnInstalledPackage(t *testing.T) {
	pinned(t)
	f := newFixture(t)
	_, err := Install(f.dir, f.mirror, f.binaries)
	assert.NoError(t, err)
	assert.Equal(t, "problems in the directory", problemsIn(t, f.dir, false), "")
	assert.Contains(t, "problems from elsewhere", problemsIn(t, f.dir, true), "-chdir")
}
