// Package install finds the Kubernetes and Helm providers that `terraform init` installed in a
// working directory, and makes the packages in which hooktrail stands in for them.
package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const (
	lockName = ".terraform.lock.hcl"
	// ownPlatform is this machine's, as Terraform spells it.
	ownPlatform = runtime.GOOS + "_" + runtime.GOARCH
)

// Provider is an entry of the dependency lock file.
type Provider struct {
	// Address has the form HOST/NAMESPACE/TYPE.
	Address string   `hcl:"address,label"`
	Version string   `hcl:"version"`
	Hashes  []string `hcl:"hashes,optional"`
	// HashesAt is where the file has that list.
	HashesAt hcl.Range `hcl:"hashes,attr_value_range"`
	Rest     hcl.Body  `hcl:",remain"`
}

func (p Provider) String() string { return p.Address + " " + p.Version }

// Type is the last part of the address of a provider that hooktrail can stand in for.
type Type string

// The types.
const (
	Kubernetes Type = "kubernetes"
	Helm       Type = "helm"
)

// TypeOf returns "" unless a provider address, in full or short form, has one of those types. It may
// name a copy in any registry and namespace. What a provider does not share with the original goes unfiltered.
func TypeOf(address string) Type {
	if t := Type(strings.ToLower(path.Base(address))); t == Kubernetes || t == Helm {
		return t
	}
	return ""
}

// IsOriginal reports whether a full address names HashiCorp's provider, or OpenTofu's build of it.
func IsOriginal(address string) bool {
	namespace := path.Base(path.Dir(address))
	return namespace == "hashicorp" || namespace == "opentofu"
}

// Locked returns the Kubernetes and Helm providers in a working directory's lock file, if it has one.
func Locked(dir string) ([]Provider, error) {
	_, providers, err := readLock(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return providers, err
}

func readLock(dir string) (text []byte, providers []Provider, err error) {
	name := filepath.Join(dir, lockName)
	if text, err = os.ReadFile(name); err != nil {
		return nil, nil, err
	}
	var lock struct {
		Providers []Provider `hcl:"provider,block"`
		Rest      hcl.Body   `hcl:",remain"`
	}
	file, problems := hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	if !problems.HasErrors() {
		problems = gohcl.DecodeBody(file.Body, nil, &lock)
	}
	if problems.HasErrors() {
		return nil, nil, problems
	}
	providers = slices.DeleteFunc(lock.Providers, func(p Provider) bool { return TypeOf(p.Address) == "" })
	for _, p := range providers {
		if !filepath.IsLocal(p.Address) || strings.ContainsAny(p.Version, `/\`) || !filepath.IsLocal(p.Version) {
			return nil, nil, fmt.Errorf("%s: %q is no provider and version", name, p)
		}
	}
	return text, providers, nil
}

// withHashes returns the lock file with other hashes for a provider, spelled as Terraform does, and all else as it was.
func withHashes(lock []byte, p Provider, hashes []string) []byte {
	newline := "\n"
	if bytes.Contains(lock, []byte("\r\n")) {
		newline = "\r\n"
	}
	list := []byte("[" + newline)
	for _, hash := range hashes {
		list = append(list, "    "+strconv.Quote(hash)+","+newline...)
	}
	return slices.Concat(lock[:p.HashesAt.Start.Byte], list, []byte("  ]"), lock[p.HashesAt.End.Byte:])
}

// DataDir returns where Terraform keeps its own files for a working directory.
func DataDir(dir string) string {
	name := cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform")
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// Workspace returns the name of a working directory's current workspace.
func Workspace(dir string) string {
	selected, _ := os.ReadFile(filepath.Join(DataDir(dir), "environment")) // The default workspace needs no such file.
	return cmp.Or(os.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)), "default")
}

// in returns the provider's folder for a platform in an unpacked mirror.
func (p Provider) in(mirror, platform string) string {
	return filepath.Join(mirror, filepath.FromSlash(p.Address), p.Version, platform)
}

func (p Provider) installedIn(dir string) string {
	return p.in(filepath.Join(DataDir(dir), "providers"), ownPlatform)
}

// IsInstalled reports whether a working directory has the provider's package.
func (p Provider) IsInstalled(dir string) bool {
	_, err := os.Stat(p.installedIn(dir))
	return err == nil
}

// IsWrapped reports whether the package in a working directory is hooktrail's.
func (p Provider) IsWrapped(dir string) bool { return isWrapped(os.DirFS(p.installedIn(dir))) }

// Executable returns the stock program that is installed in a working directory, once its
// package matches the lock file. Terraform skips that check for a provider that it does not start itself.
func (p Provider) Executable(dir string) (string, error) {
	folder := p.installedIn(dir)
	hash, err := hashOf(os.DirFS(folder))
	if err != nil {
		return "", err
	}
	if len(p.Hashes) > 0 && !slices.Contains(p.Hashes, hash) {
		return "", fmt.Errorf("the installed %s matches no checksum in the lock file", p)
	}
	if isWrapped(os.DirFS(folder)) {
		return StockProgram(folder)
	}
	name, err := programIn(os.DirFS(folder))
	if err != nil {
		return "", fmt.Errorf("the installed %s %w", p, err)
	}
	return filepath.Abs(filepath.Join(folder, name))
}
