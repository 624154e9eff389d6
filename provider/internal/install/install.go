// Package install finds the Kubernetes provider that `terraform init` installed
// in a working directory.
package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsimple"
	"golang.org/x/mod/sumdb/dirhash"
)

// Provider is an entry of the dependency lock file.
type Provider struct {
	// Address has the form HOST/NAMESPACE/TYPE.
	Address string   `hcl:"address,label"`
	Version string   `hcl:"version"`
	Hashes  []string `hcl:"hashes,optional"`
	Rest    hcl.Body `hcl:",remain"`
}

// IsKubernetes reports whether a provider address, in full or short form, names
// HashiCorp's Kubernetes provider or OpenTofu's build of it, on any registry.
func IsKubernetes(address string) bool {
	parts := strings.Split(strings.ToLower(address), "/")
	last := len(parts) - 1
	return parts[last] == "kubernetes" && (last == 0 || parts[last-1] == "hashicorp" || parts[last-1] == "opentofu")
}

// Locked returns the Kubernetes providers in a working directory's lock file, if it has one.
func Locked(dir string) ([]Provider, error) {
	var lock struct {
		Providers []Provider `hcl:"provider,block"`
		Rest      hcl.Body   `hcl:",remain"`
	}
	name := filepath.Join(dir, ".terraform.lock.hcl")
	text, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		err = hclsimple.Decode(name, text, nil, &lock)
	}
	return slices.DeleteFunc(lock.Providers, func(p Provider) bool { return !IsKubernetes(p.Address) }), err
}

// Executable returns the provider's program below dataDir, once its package
// matches the lock file. Terraform skips that check for a provider that it does
// not start itself.
func (p Provider) Executable(dataDir string) (string, error) {
	folder, err := filepath.EvalSymlinks(filepath.Join(
		dataDir, "providers", filepath.FromSlash(p.Address), p.Version, runtime.GOOS+"_"+runtime.GOARCH))
	if err != nil {
		return "", fmt.Errorf("%s %s is not installed", p.Address, p.Version)
	}
	hash, err := dirhash.HashDir(folder, "", dirhash.Hash1)
	if err != nil {
		return "", err
	}
	if len(p.Hashes) > 0 && !slices.Contains(p.Hashes, hash) {
		return "", fmt.Errorf("the installed %s %s matches no checksum in the lock file", p.Address, p.Version)
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		rest, named := strings.CutPrefix(entry.Name(), "terraform-provider-kubernetes")
		if named && !entry.IsDir() && (rest == "" || rest[0] == '_' || rest[0] == '.') {
			return filepath.Abs(filepath.Join(folder, entry.Name()))
		}
	}
	return "", fmt.Errorf("the installed %s %s holds no program", p.Address, p.Version)
}
