package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Package is a provider in one version, for one platform.
type Package struct {
	Provider
	Platform string
	// Hash is that of the wrapped package, or "" if there was no build of hooktrail for the platform.
	Hash string
	// source is its folder or archive.
	source string
}

var (
	archiveName  = regexp.MustCompile(`^terraform-provider-[^_]+_([^_]+)_([a-z0-9]+_[a-z0-9]+)\.zip$`)
	platformName = regexp.MustCompile(`^[a-z0-9]+_[a-z0-9]+$`)
)

// packagesIn lists the Kubernetes and Helm providers in a mirror.
func packagesIn(mirror string) []Package {
	return slices.DeleteFunc(allPackagesIn(mirror), func(p Package) bool { return TypeOf(p.Address) == "" })
}

// allPackagesIn reads a mirror that is unpacked, or as `terraform providers mirror` writes it.
func allPackagesIn(mirror string) []Package {
	var packages []Package
	add := func(parts []string, version, platform string) {
		p := Package{Provider: Provider{Address: path.Join(parts[:3]...), Version: version}, Platform: platform, source: filepath.Join(mirror, filepath.Join(parts...))}
		if !slices.ContainsFunc(packages, func(other Package) bool { return other.in("", other.Platform) == p.in("", platform) }) {
			packages = append(packages, p)
		}
	}
	// The patterns are valid.
	folders, _ := fs.Glob(os.DirFS(mirror), "*/*/*/*/*")
	archives, _ := fs.Glob(os.DirFS(mirror), "*/*/*/*.zip")
	for _, name := range folders {
		if parts := strings.Split(name, "/"); platformName.MatchString(parts[4]) {
			add(parts, parts[3], parts[4])
		}
	}
	for _, name := range archives {
		if found := archiveName.FindStringSubmatch(path.Base(name)); found != nil {
			add(strings.Split(name, "/"), found[1], found[2])
		}
	}
	return packages
}

// Format is a kind of mirror.
type Format string

// Terraform reads a filesystem mirror from a folder, and a network mirror from an HTTPS server.
const (
	Filesystem Format = "filesystem"
	Network    Format = "network"
)

// Mirror copies a provider mirror into a new folder, with the Kubernetes and Helm providers wrapped.
// A platform without a build is left out, so that it cannot run unfiltered.
func Mirror(from, out string, format Format, binaries Binaries) ([]Package, error) {
	if _, err := os.ReadDir(from); err != nil {
		return nil, err
	}
	packages := packagesIn(from)
	if len(packages) == 0 {
		return nil, fmt.Errorf("%s has no HOST/hashicorp/kubernetes/VERSION/OS_ARCH, nor the same for helm; give a mirror, such as .terraform/providers after `terraform init`", from)
	}
	if !slices.ContainsFunc(packages, func(p Package) bool { return binaries[p.Platform].Path != "" }) {
		return nil, fmt.Errorf("%s has the provider for %s; give a build of hooktrail for that with --binary", from, packages[0].Platform)
	}
	out, err := checkOutput(from, out)
	if err != nil {
		return nil, err
	}
	return packages, apply(func(c *change) error {
		staged, err := c.replace(out)
		if err == nil {
			err = copyTree(os.DirFS(from), ".", staged, func(name string) bool { return strings.Count(name, "/") == 2 && TypeOf(name) != "" })
		}
		for i := 0; err == nil && i < len(packages); i++ {
			if p := &packages[i]; binaries[p.Platform].Path != "" {
				p.Hash, err = wrapFrom(p.source, binaries[p.Platform], p.in(staged, p.Platform), nil)
			}
		}
		if err == nil && format == Network {
			err = packAll(staged)
		}
		return err
	})
}

// checkOutput returns the absolute path of a folder that is new or empty, and outside the mirror.
func checkOutput(from, out string) (string, error) {
	if entries, err := os.ReadDir(out); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s exists already; remove it, or name a new folder", out)
	}
	out, err := filepath.Abs(out)
	if err != nil {
		return "", err
	}
	source, err := os.Stat(from)
	if err != nil {
		return "", err
	}
	for above := out; above != filepath.Dir(above); above = filepath.Dir(above) {
		if info, err := os.Stat(above); err == nil && os.SameFile(info, source) {
			return "", fmt.Errorf("%s lies within %s; name a folder outside it", out, from)
		}
	}
	return out, nil
}

// wrapFrom wraps the stock package in a folder or an archive. Unless trusted is nil, that must have one of its hashes.
func wrapFrom(source string, hooktrail Binary, folder string, trusted []string) (string, error) {
	stock, err := openStock(source)
	if err != nil {
		return "", err
	}
	defer stock.Close()
	if trusted != nil && !slices.Contains(trusted, stock.zipHash) {
		hash, err := hashOf(stock)
		if err != nil {
			return "", err
		}
		if !slices.Contains(trusted, hash) {
			return "", fmt.Errorf("the provider in %s matches no checksum in the lock file", source)
		}
	}
	hash, err := wrap(stock, hooktrail, folder)
	if err != nil {
		return "", fmt.Errorf("%s: %w", source, err)
	}
	return hash, nil
}
