package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// The end-to-end tests cover this machine's platform. This one covers Windows, without cross-compiling.
func TestWindowsGetsAZipThatKrewCanUse(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		"stage/windows/amd64/hooktrail.exe":        {Data: []byte("program")},
		"stage/windows/amd64/LICENSE":              {},
		"stage/windows/amd64/THIRD_PARTY_LICENSES": {},
		"hooktrail-1.2.3.tgz":                      {},
	}); err != nil {
		t.Fatal(err)
	}
	r := release{dir: dir, version: "v1.2.3", downloads: "https://example.com"}
	if err := r.write([]string{"windows/amd64"}); err != nil {
		t.Fatal(err)
	}
	const name = "hooktrail_v1.2.3_windows_amd64.zip"
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	files, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	if program, err := fs.ReadFile(files, "hooktrail.exe"); err != nil || string(program) != "program" {
		t.Errorf("hooktrail.exe holds %q (error: %v)", program, err)
	}
	manifest, err := os.ReadFile(filepath.Join(dir, "hooktrail.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"bin: hooktrail.exe", "os: windows", "uri: https://example.com/" + name, checksum(content)} {
		if !strings.Contains(string(manifest), want) {
			t.Errorf("the krew manifest lacks %q:\n%s", want, manifest)
		}
	}
}

func TestVersionNeedsItsV(t *testing.T) {
	r := release{dir: t.TempDir(), version: "1.2.3"}
	if err := r.write(nil); err == nil || !strings.Contains(err.Error(), "v1.2.3") {
		t.Errorf("got %v, want a complaint about the version's form", err)
	}
}
