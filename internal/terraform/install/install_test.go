package install

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/hooktrail/hooktrail/internal/assert"
)

const (
	address       = "registry.terraform.io/hashicorp/kubernetes"
	program       = "terraform-provider-kubernetes_v3.1.0_x5"
	otherPlatform = "plan9_arm"
	cached        = ".terraform/providers/" + address + "/3.1.0/" + ownPlatform + "/"
	vendored      = "terraform.d/plugins/" + address + "/3.1.0/"
)

// files are contents by path. Folders end in a slash.
type files map[string]string

func (f files) writeTo(t *testing.T, dir string) string {
	t.Helper()
	for name, content := range f {
		assert.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		assert.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

func filesIn(t *testing.T, dir string) files {
	t.Helper()
	found := files{}
	assert.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			found[name+"/"] = ""
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		found[name] = string(content)
		return err
	}))
	return found
}

func stockIn(folder, platform string) files {
	return files{folder + program: "stock for " + platform, folder + "LICENSE.txt": "MPL"}
}

func stockFS(platform string) fs.FS {
	pkg := fstest.MapFS{}
	for name, content := range stockIn("", platform) {
		pkg[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return pkg
}

func archiveFor(t *testing.T, platform string) string {
	t.Helper()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	assert.NoError(t, archive.AddFS(stockFS(platform)))
	assert.NoError(t, archive.Close())
	return packed.String()
}

// fixture is an initialised directory, a packed mirror for the other platform, and builds for both.
type fixture struct {
	dir, mirror string
	binaries    Binaries
}

func newFixture(t *testing.T) fixture {
	t.Helper()
	t.Setenv("TF_DATA_DIR", "")
	archive := archiveFor(t, otherPlatform)
	hash, err := hashOf(stockFS(ownPlatform))
	assert.NoError(t, err)
	content := stockIn(cached, ownPlatform)
	// As Git checks it out on Windows.
	content[lockName] = "\ufeff" + strings.ReplaceAll(fmt.Sprintf(`# Keep this.
provider %q {
  version = "3.1.0"
  hashes = [
    %q,
    "zh:%x",
  ]
}

provider "registry.terraform.io/hashicorp/random" {
  version = "1.0.0"
  hashes  = ["h1:other"]
}
`, address, hash, sha256.Sum256([]byte(archive))), "\n", "\r\n")
	builds := files{"own": "hooktrail", "other": "hooktrail for the other"}.writeTo(t, t.TempDir())
	return fixture{
		dir:      content.writeTo(t, t.TempDir()),
		mirror:   files{address + "/terraform-provider-kubernetes_3.1.0_" + otherPlatform + ".zip": archive, address + "/index.json": "{}"}.writeTo(t, t.TempDir()),
		binaries: Binaries{ownPlatform: {filepath.Join(builds, "own"), "v1.2.3"}, otherPlatform: {filepath.Join(builds, "other"), "v1.2.3"}},
	}
}

func (f fixture) own() Binaries { return Binaries{ownPlatform: f.binaries[ownPlatform]} }

func wantSame(t *testing.T, what string, want, got files) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestInstallPinsEachPlatformAndUninstallRestoresAll(t *testing.T) {
	for name, extra := range map[string]files{"from the registry": {}, "vendored": stockIn(vendored+ownPlatform+"/", ownPlatform)} {
		f := newFixture(t)
		before := filesIn(t, extra.writeTo(t, f.dir))
		packages, err := Install(f.dir, f.mirror, f.binaries)
		assert.NoError(t, err)
		installed := filesIn(t, f.dir)
		locked, err := Locked(f.dir)
		assert.NoError(t, err)
		if len(packages) != 2 || len(locked[0].Hashes) != 2 || !strings.Contains(installed[lockName], packages[0].Hash+"\",\r\n") {
			t.Errorf("%s: packages %v, and the lock file\n%s", name, packages, installed[lockName])
		}
		other := vendored + otherPlatform + "/"
		for path, want := range map[string]string{
			other + program: "hooktrail for the other", other + "stock/LICENSE.txt": "MPL", other + "stock/" + program: "stock for " + otherPlatform, cached + program: "hooktrail",
		} {
			if installed[path] != want {
				t.Errorf("%s: %s holds %q", name, path, installed[path])
			}
		}
		assert.Contains(t, "the notice", installed[other+noticeName], "hooktrail v1.2.3", "Mozilla Public License 2.0", "github.com/hashicorp/terraform-provider-kubernetes")
		assert.Contains(t, "the licences", installed[other+"LICENSE"]+installed[other+"THIRD_PARTY_LICENSES"], "Apache License", "k8s.io/client-go")
		if stock, err := locked[0].Executable(f.dir); err != nil || filepath.Base(filepath.Dir(stock)) != stockFolder {
			t.Errorf("%s: the prefix would run %s (%v)", name, stock, err)
		}

		_, err = Install(f.dir, "", f.own())
		assert.NoError(t, err)
		wantSame(t, name+", installed again", installed, filesIn(t, f.dir))
		assert.NoError(t, Uninstall(f.dir))
		wantSame(t, name+", uninstalled", before, filesIn(t, f.dir))
	}
}

func TestAFailureLeavesTheDirectoryAsItWas(t *testing.T) {
	for cause, spoil := range map[string]func(*fixture){
		"matches no checksum":        func(f *fixture) { files{cached + program: "tampered"}.writeTo(t, f.dir) },
		"providers mirror -platform": func(f *fixture) { f.mirror = "" },
		"no such file":               func(f *fixture) { assert.NoError(t, os.Remove(f.binaries[otherPlatform].Path)) },
		"is not installed":           func(f *fixture) { assert.NoError(t, os.RemoveAll(filepath.Join(f.dir, ".terraform"))) },
		"does not pin":               func(f *fixture) { assert.NoError(t, os.Remove(filepath.Join(f.dir, lockName))) },
		"not a directory":            func(f *fixture) { files{"terraform.d": "a file"}.writeTo(t, f.dir) },
		"has no checksum": func(f *fixture) {
			files{lockName: `provider "` + address + `" { version = "3.1.0" }`}.writeTo(t, f.dir)
		},
		"is no provider": func(f *fixture) { files{lockName: `provider "` + address + `" { version = "../x" }`}.writeTo(t, f.dir) },
	} {
		f := newFixture(t)
		spoil(&f)
		before := filesIn(t, f.dir)
		if _, err := Install(f.dir, f.mirror, f.binaries); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error about %q", err, cause)
		}
		if err := Uninstall(f.dir); err == nil {
			t.Errorf("%s: there was something to uninstall", cause)
		}
		wantSame(t, cause, before, filesIn(t, f.dir))
	}
}

func TestARenameThatFailsUndoesTheOthers(t *testing.T) {
	dir := files{"a": "old", "b/c": "old"}.writeTo(t, t.TempDir())
	before := filesIn(t, dir)
	err := apply(func(c *change) error {
		assert.NoError(t, c.write(filepath.Join(dir, "a"), []byte("new")))
		assert.NoError(t, c.write(filepath.Join(dir, "new/d"), []byte("new")))
		staged, err := c.replace(filepath.Join(dir, "b"))
		files{"old/in-the-way": ""}.writeTo(t, filepath.Dir(staged))
		return err
	})
	if err == nil {
		t.Error("the change was made")
	}
	wantSame(t, "afterwards", before, filesIn(t, dir))
}

func TestAMirrorWrapsOneProviderAndCopiesTheRest(t *testing.T) {
	const random = "registry.terraform.io/hashicorp/random/1.0.0/" + ownPlatform + "/terraform-provider-random"
	f := newFixture(t)
	files{random: "random"}.writeTo(t, f.mirror)
	// As in a working directory that uses a plugin cache.
	link := filepath.Join(f.mirror, address, "3.1.0", ownPlatform)
	assert.NoError(t, os.Mkdir(filepath.Dir(link), 0o700))
	assert.NoError(t, os.Symlink(filepath.Join(f.dir, cached), link))

	first, second := filepath.Join(t.TempDir(), "new/out"), t.TempDir()
	packages, err := Mirror(f.mirror, first, Filesystem, f.binaries)
	assert.NoError(t, err)
	made := filesIn(t, first)
	if made[random] != "random" || made[address+"/3.1.0/"+otherPlatform+"/"+program] != "hooktrail for the other" || len(packages) != 2 {
		t.Errorf("packages %v in %v", packages, made)
	}
	installed, err := Install(f.dir, "", f.own())
	assert.NoError(t, err)
	if installed[0].Hash != packages[0].Hash {
		t.Errorf("the same inputs give %s and %s", installed[0].Hash, packages[0].Hash)
	}

	_, err = Mirror(first, second, Filesystem, f.own())
	assert.NoError(t, err)
	maps.DeleteFunc(made, func(name, _ string) bool { return strings.Contains(name, otherPlatform) })
	wantSame(t, "a mirror of that, with one build", made, filesIn(t, second))

	for cause, folders := range map[string][2]string{
		"exists already": {f.mirror, first}, "lies within": {f.mirror, filepath.Join(f.mirror, "out")}, "has no HOST": {f.dir, t.TempDir()},
	} {
		if _, err := Mirror(folders[0], folders[1], Filesystem, f.binaries); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error about %q", err, cause)
		}
	}
}
