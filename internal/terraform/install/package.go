package install

import (
	"archive/zip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/hooktrail/hooktrail/internal/licenses"

	"golang.org/x/mod/sumdb/dirhash"
)

// A wrapped package has hooktrail under the name of the stock program, hooktrail's licences, and the whole stock package:
//
//	terraform-provider-kubernetes_v3.1.0_x5
//	HOOKTRAIL.txt
//	LICENSE
//	THIRD_PARTY_LICENSES
//	stock/terraform-provider-kubernetes_v3.1.0_x5
//	stock/LICENSE.txt
const (
	stockFolder = "stock"
	noticeName  = "HOOKTRAIL.txt"
	// notice takes hooktrail's version and the provider's type.
	notice = `This is not HashiCorp's package. The program in this folder is hooktrail %s. Its licence, Apache-2.0, is in
LICENSE, and those of the libraries in it are in THIRD_PARTY_LICENSES.

It runs the unmodified provider in the folder "stock", which is licensed under the Mozilla Public License 2.0:
https://mozilla.org/MPL/2.0/. You can get the source code of that provider, under the same licence, from
https://github.com/hashicorp/terraform-provider-%s, at the tag of its version.
`
)

// TypeOfProgram returns the provider for whose program Terraform takes a file of this name, or "".
func TypeOfProgram(name string) Type {
	rest, isProvider := strings.CutPrefix(name, "terraform-provider-")
	if end := strings.IndexAny(rest, "_."); end >= 0 {
		rest = rest[:end]
	}
	if !isProvider {
		return ""
	}
	return TypeOf(rest)
}

func programIn(pkg fs.FS) (string, error) {
	entries, err := fs.ReadDir(pkg, ".")
	if err != nil {
		return "", fmt.Errorf("cannot be read: %w", err)
	}
	for _, entry := range entries {
		if !entry.IsDir() && TypeOfProgram(entry.Name()) != "" {
			return entry.Name(), nil
		}
	}
	return "", errors.New("holds no program")
}

// StockProgram returns the unmodified provider in a wrapped package.
func StockProgram(folder string) (string, error) {
	folder = filepath.Join(folder, stockFolder)
	name, err := programIn(os.DirFS(folder))
	if err != nil {
		return "", fmt.Errorf("the folder %s %w", folder, err)
	}
	return filepath.Abs(filepath.Join(folder, name))
}

func isWrapped(pkg fs.FS) bool {
	_, err := fs.Stat(pkg, noticeName)
	return err == nil
}

// openedPackage is a provider for one platform.
type openedPackage struct {
	fs.FS
	io.Closer
	// zipHash is the "zh:" hash of the archive that it is read from, or "".
	zipHash string
}

// openPackage opens a zip archive or a folder.
func openPackage(name string) (openedPackage, error) {
	if filepath.Ext(name) != ".zip" {
		_, err := os.Stat(name)
		return openedPackage{FS: os.DirFS(name), Closer: io.NopCloser(nil)}, err
	}
	content, err := os.ReadFile(name)
	if err != nil {
		return openedPackage{}, err
	}
	archive, err := zip.OpenReader(name)
	if err != nil {
		return openedPackage{}, fmt.Errorf("%s: %w", name, err)
	}
	return openedPackage{archive, archive, fmt.Sprintf("zh:%x", sha256.Sum256(content))}, nil
}

// openStock is [openPackage] for the stock provider, which may lie within a wrapped package.
func openStock(name string) (openedPackage, error) {
	pkg, err := openPackage(name)
	if err == nil && isWrapped(pkg) {
		pkg.FS, err = fs.Sub(pkg.FS, stockFolder)
	}
	return pkg, err
}

// hashOf returns the "h1:" hash by which a lock file pins a package.
func hashOf(pkg fs.FS) (string, error) {
	var names []string
	err := fs.WalkDir(pkg, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return dirhash.Hash1(names, func(name string) (io.ReadCloser, error) { return pkg.Open(name) })
}

// wrap writes the wrapped package into a new folder, and returns its hash.
func wrap(stock fs.FS, hooktrail Binary, folder string) (string, error) {
	program, err := programIn(stock)
	if err != nil {
		return "", fmt.Errorf("the provider's package %w", err)
	}
	if err = copyPackage(stock, filepath.Join(folder, stockFolder)); err != nil {
		return "", err
	}
	err = errors.Join(
		copyFile(os.DirFS(filepath.Dir(hooktrail.Path)), filepath.Base(hooktrail.Path), filepath.Join(folder, program), executable),
		copyTree(licenses.Files, ".", folder, nil),
		os.WriteFile(filepath.Join(folder, noticeName), fmt.Appendf(nil, notice, hooktrail.Version, TypeOfProgram(program)), readable))
	if err != nil {
		return "", err
	}
	return hashOf(os.DirFS(folder))
}

// A package is used by whoever runs Terraform, who need not be its maker.
const (
	readable   fs.FileMode = 0o644
	executable fs.FileMode = 0o755
)

// copyPackage makes the program executable, which an archive need not say that it is.
func copyPackage(pkg fs.FS, folder string) error {
	program, err := programIn(pkg)
	if err == nil {
		err = copyTree(pkg, ".", folder, nil)
	}
	if err != nil {
		return err
	}
	return os.Chmod(filepath.Join(folder, program), executable)
}

// deepest ends a loop of symbolic links.
const deepest = 32

// copyTree follows symbolic links, of which a working directory's providers are full. It leaves out what skip selects.
func copyTree(from fs.FS, name, to string, skip func(name string) bool) error {
	info, err := fs.Stat(from, name)
	switch {
	case err != nil || skip != nil && skip(name):
		return err
	case strings.Count(name, "/") > deepest:
		return fmt.Errorf("%s lies in a loop of symbolic links", name)
	case info.Mode().IsRegular():
		return copyFile(from, name, to, readable|info.Mode().Perm()&executable)
	}
	entries, err := fs.ReadDir(from, name)
	if err == nil {
		err = os.MkdirAll(to, executable)
	}
	for i := 0; err == nil && i < len(entries); i++ {
		err = copyTree(from, path.Join(name, entries[i].Name()), filepath.Join(to, entries[i].Name()), skip)
	}
	return err
}

func copyFile(from fs.FS, name, to string, mode fs.FileMode) error {
	source, err := from.Open(name)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
