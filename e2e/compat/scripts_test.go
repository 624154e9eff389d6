package compat_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

func TestAPICheckFailsOnlyOnAnIncompatibleChange(t *testing.T) {
	const function = "func F() {}"
	old := module(t, map[string]string{"a": function, "b": function, "internal/c": function})
	for name, test := range map[string]struct {
		packages map[string]string
		status   int
		want     []string
	}{
		"an addition and an internal change": {
			packages: map[string]string{"a": function + "\nfunc G() {}", "b": function, "internal/c": ""},
		},
		"a new parameter and a removed package": {
			packages: map[string]string{"a": "func F(int) {}"},
			status:   1, want: []string{"F: changed from func() to func(int)", "example.com/m/b: removed"},
		},
		"a package that does not compile": {
			packages: map[string]string{"a": "func F(missing) {}", "b": function},
			status:   1, want: []string{"undefined: missing"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, exec.CommandContext(t.Context(), script(t, "apidiff.sh"), old, module(t, test.packages)), test.status, test.want...)
		})
	}
}

func TestAMissingReleaseIsExplained(t *testing.T) {
	repository := t.TempDir()
	expect(t, exec.CommandContext(t.Context(), "git", "init", "--bare", repository), 0)
	unpack := exec.CommandContext(t.Context(), script(t, "released.sh"), t.TempDir())
	unpack.Env = append(os.Environ(), "GIT_DIR="+repository)
	expect(t, unpack, 1, "is not in this checkout's history", "git fetch --unshallow")
}

// module writes a Go module with these declarations in each package, and returns its folder.
func module(t *testing.T, packages map[string]string) string {
	t.Helper()
	files := fstest.MapFS{"go.mod": {Data: []byte("module example.com/m\n\ngo 1.24\n")}}
	for path, declarations := range packages {
		files[path+"/api.go"] = &fstest.MapFile{Data: []byte("package " + filepath.Base(path) + "\n" + declarations)}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

func expect(t *testing.T, cmd *exec.Cmd, status int, texts ...string) {
	t.Helper()
	assert.Contains(t, "the output", lab.Expect(t, status)(lab.Run(cmd)).Output, texts...)
}
