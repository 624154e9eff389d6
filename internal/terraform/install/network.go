package install

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// archive is an entry of a network mirror's VERSION.json.
// See https://developer.hashicorp.com/terraform/internals/provider-network-mirror-protocol.
type archive struct {
	URL    string   `json:"url"`
	Hashes []string `json:"hashes"`
}

// packAll turns a filesystem mirror into a network mirror, in place. Its addresses are relative, so that any server or bucket can hold it.
func packAll(mirror string) error {
	// These hold the archives by folder, version and platform.
	providers := map[string]map[string]map[string]archive{}
	packages := allPackagesIn(mirror)
	for _, p := range packages {
		folder, name := filepath.Join(mirror, filepath.FromSlash(p.Address)), fmt.Sprintf("terraform-provider-%s_%s_%s.zip", path.Base(p.Address), p.Version, p.Platform)
		hash, err := pack(p.source, filepath.Join(folder, name))
		if err != nil {
			return err
		}
		if providers[folder] == nil {
			providers[folder] = map[string]map[string]archive{}
		}
		if providers[folder][p.Version] == nil {
			providers[folder][p.Version] = map[string]archive{}
		}
		providers[folder][p.Version][p.Platform] = archive{name, []string{hash}}
	}
	var err error
	for folder, versions := range providers {
		index := map[string]struct{}{}
		for version, archives := range versions {
			index[version] = struct{}{}
			err = errors.Join(err, os.RemoveAll(filepath.Join(folder, version)), writeJSON(filepath.Join(folder, version+".json"), "archives", archives))
		}
		err = errors.Join(err, writeJSON(filepath.Join(folder, "index.json"), "versions", index))
	}
	return err
}

// pack writes a package as an archive, unless it is that archive, and returns its hash.
func pack(source, name string) (string, error) {
	pkg, err := openPackage(source)
	if err != nil {
		return "", err
	}
	defer pkg.Close()
	if source != name {
		file, err := os.OpenFile(name, os.O_CREATE|os.O_TRUNC|os.O_WRONLY, readable)
		if err != nil {
			return "", err
		}
		writer := zip.NewWriter(file)
		if err = errors.Join(addFiles(writer, pkg), writer.Close(), file.Close()); err != nil {
			return "", err
		}
	}
	return hashOf(pkg)
}

// addFiles adds no entry for a folder, because Terraform would hash that too. It marks the programs as executable, which Windows does not.
func addFiles(writer *zip.Writer, pkg fs.FS) error {
	return fs.WalkDir(pkg, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		if header.SetMode(readable); strings.HasPrefix(entry.Name(), "terraform-provider-") {
			header.SetMode(executable)
		}
		target, err := writer.CreateHeader(header)
		if err != nil {
			return err
		}
		source, err := pkg.Open(name)
		if err != nil {
			return err
		}
		defer source.Close()
		_, err = io.Copy(target, source)
		return err
	})
}

func writeJSON[T any](name, key string, value T) error {
	text, err := json.MarshalIndent(map[string]T{key: value}, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(name, append(text, '\n'), readable)
}
