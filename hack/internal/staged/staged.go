// Package staged packs the files that hack/stage.sh left for a platform. Owners and times are fixed, so that the
// same files always give the same bytes.
package staged

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Time stands in for every modification time.
var Time = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// Platform is the staged files for one operating system and architecture.
type Platform struct {
	OS, Arch string
	// Binary is the program's file name.
	Binary string

	files []file
}

type file struct {
	name    string
	mode    fs.FileMode
	content []byte
}

// Load reads DIR/stage/OS/ARCH, where platform is OS/ARCH.
func Load(dir, platform string) (*Platform, error) {
	p := &Platform{Binary: "hooktrail"}
	var ok bool
	if p.OS, p.Arch, ok = strings.Cut(platform, "/"); !ok {
		return nil, fmt.Errorf("the platform %q is not of the form OS/ARCH", platform)
	}
	if p.OS == "windows" {
		p.Binary += ".exe"
	}
	p.files = []file{{name: p.Binary, mode: 0o755}, {name: "LICENSE", mode: 0o644}, {name: "THIRD_PARTY_LICENSES", mode: 0o644}}
	for i, f := range p.files {
		var err error
		if p.files[i].content, err = os.ReadFile(filepath.Join(dir, "stage", p.OS, p.Arch, f.name)); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// Tar returns the files as an uncompressed tar archive.
func (p *Platform) Tar() ([]byte, error) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	for _, f := range p.files {
		if err := w.WriteHeader(&tar.Header{Name: f.name, Mode: int64(f.mode), Size: int64(len(f.content)), ModTime: Time}); err != nil {
			return nil, err
		}
		if _, err := w.Write(f.content); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return archive.Bytes(), err
}

// Zip returns the files as a zip archive.
func (p *Platform) Zip() ([]byte, error) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, f := range p.files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: Time}
		header.SetMode(f.mode)
		entry, err := w.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(f.content); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return archive.Bytes(), err
}
