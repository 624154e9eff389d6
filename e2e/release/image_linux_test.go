package release_test

import (
	"debug/buildinfo"
	"debug/elf"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/validate"

	"github.com/hooktrail/hooktrail/internal/assert"
)

func TestImage(t *testing.T) {
	dist, root := t.TempDir(), t.TempDir()
	run(t, checkout(t), "make", "image", "DIST="+dist, "VERSION="+version, "IMAGE_PLATFORMS=linux/"+runtime.GOARCH)
	image := onlyImage(t, filepath.Join(dist, "image"))
	manifest, err := image.Manifest()
	if err != nil {
		t.Fatal(err)
	}
	for _, layer := range manifest.Layers {
		run(t, root, "tar", "-xpzf", filepath.Join(dist, "image", "blobs", layer.Digest.Algorithm, layer.Digest.Hex))
	}
	config, err := image.ConfigFile()
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(config.Config.Entrypoint, []string{"/hooktrail"}) || config.Config.User != "65532:65532" {
		t.Fatalf("the image runs %v as %q", config.Config.Entrypoint, config.Config.User)
	}
	binary := filepath.Join(root, "hooktrail")

	t.Run("agrees with the Dockerfile", func(t *testing.T) {
		entrypoint, err := json.Marshal(config.Config.Entrypoint)
		if err != nil {
			t.Fatal(err)
		}
		goVersion := strings.TrimSpace(run(t, checkout(t), "go", "list", "-m", "-f", "{{.GoVersion}}"))
		assert.Contains(t, "the Dockerfile", assert.ReadFile(t, filepath.Join(checkout(t), "Dockerfile")),
			"\nUSER "+config.Config.User+"\n", "\nENTRYPOINT "+string(entrypoint)+"\n", " golang:"+goVersion+" ")
	})
	t.Run("binary is static", func(t *testing.T) {
		program, err := elf.Open(binary)
		if err != nil {
			t.Fatal(err)
		}
		defer program.Close()
		if slices.ContainsFunc(program.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
			t.Error("the binary needs a dynamic loader, which the image lacks")
		}
	})
	t.Run("binary holds no build tool", func(t *testing.T) {
		info, err := buildinfo.ReadFile(binary)
		if err != nil {
			t.Fatal(err)
		}
		for _, module := range info.Deps {
			if module.Path == "github.com/google/go-containerregistry" {
				t.Errorf("the binary holds %s", module.Path)
			}
		}
	})
	t.Run("entrypoint", func(t *testing.T) {
		cmd := exec.CommandContext(t.Context(), binary, "version")
		cmd.Env = []string{}
		// Root, as in CI, can go further: the image's user, with nothing in sight but the image's files.
		if os.Geteuid() == 0 {
			if err := os.Chmod(root, 0o755); err != nil {
				t.Fatal(err)
			}
			cmd.Path, cmd.Dir = config.Config.Entrypoint[0], "/"
			cmd.SysProcAttr = &syscall.SysProcAttr{Chroot: root, Credential: &syscall.Credential{Uid: 65532, Gid: 65532}}
		}
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		assert.Contains(t, "hooktrail version", string(output), version)
	})
	t.Run("main job", func(t *testing.T) { playMainJob(t, binary) })
}

// onlyImage checks an OCI layout's digests and sizes, and returns the one image in its one index.
func onlyImage(t *testing.T, dir string) v1.Image {
	t.Helper()
	only := func(index v1.ImageIndex) v1.Hash {
		manifest, err := index.IndexManifest()
		if err != nil || len(manifest.Manifests) != 1 {
			t.Fatalf("want an index with one entry, got %+v (error: %v)", manifest, err)
		}
		return manifest.Manifests[0].Digest
	}
	top, err := layout.ImageIndexFromPath(dir)
	if err != nil {
		t.Fatal(err)
	}
	if err := validate.Index(top); err != nil {
		t.Fatal(err)
	}
	index, err := top.ImageIndex(only(top))
	if err != nil {
		t.Fatal(err)
	}
	image, err := index.Image(only(index))
	if err != nil {
		t.Fatal(err)
	}
	return image
}
