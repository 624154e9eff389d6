package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Terraform looks for providers in this folder of a working directory, and then leaves the registry alone for those.
var pluginsFolder = filepath.Join("terraform.d", "plugins")

const (
	receiptName    = "hooktrail.json"
	attributesName = ".gitattributes"
	attributes     = "# A changed line ending would change the package's hash.\n* -text\n"
)

// receipt is what [Uninstall] needs. It lies beside the provider's versions, and later releases must keep reading it.
type receipt struct {
	Version string `json:"version"`
	// StockHashes are those that the lock file had.
	StockHashes []string `json:"stockHashes"`
	// Vendored are the platforms for which the folder had the stock package.
	Vendored []string `json:"vendored,omitempty"`
}

// site is one locked provider in a working directory.
type site struct {
	Provider
	dir string
	// receipt has no version if the provider is not wrapped.
	receipt receipt
	// wrapped holds the hash of each wrapped package of the receipt's version, by platform.
	wrapped map[string]string
}

func (s *site) beside(name string) string {
	return filepath.Join(s.dir, pluginsFolder, filepath.FromSlash(s.Address), name)
}

func (s *site) folder(version, platform string) string {
	return s.beside(filepath.Join(version, platform))
}

func siteOf(dir string, p Provider) (*site, error) {
	s := &site{Provider: p, dir: dir, wrapped: map[string]string{}}
	text, err := os.ReadFile(s.beside(receiptName))
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err == nil {
		err = json.Unmarshal(text, &s.receipt)
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", s.beside(receiptName), err)
	}
	for _, found := range packagesIn(filepath.Join(dir, pluginsFolder)) {
		if pkg := os.DirFS(found.source); found.Address == p.Address && found.Version == s.receipt.Version && isWrapped(pkg) {
			if s.wrapped[found.Platform], err = hashOf(pkg); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

// isPinned reports whether the lock file has our hashes, and not the stock provider's again.
func (s *site) isPinned() bool {
	return s.receipt.Version == s.Version && !slices.ContainsFunc(s.Hashes, func(hash string) bool { return slices.Contains(s.receipt.StockHashes, hash) })
}

// editLock has edit prepare the change to each provider of ours, and gives it the hashes that edit returns, if any.
func (c *change) editLock(dir string, edit func(*site) (hashes []string, err error)) error {
	lock, providers, err := readLock(dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(providers) == 0 {
		return fmt.Errorf("%s does not pin hashicorp/kubernetes or hashicorp/helm; run `terraform init` there first", filepath.Join(dir, lockName))
	}
	if err != nil {
		return err
	}
	// Working directories often share one lock file through links.
	name, err := filepath.EvalSymlinks(filepath.Join(dir, lockName))
	if err != nil {
		return err
	}
	for _, p := range slices.Backward(providers) {
		if len(p.Hashes) == 0 {
			return fmt.Errorf("the lock file has no checksum for %s; run `terraform providers lock`", p)
		}
		s, err := siteOf(dir, p)
		if err != nil {
			return err
		}
		hashes, err := edit(s)
		if err != nil {
			return err
		}
		if hashes != nil {
			lock = withHashes(lock, p, hashes)
		}
	}
	return c.write(name, lock)
}

// editOneLock makes the change to one working directory.
func editOneLock(dir string, edit func(*change, *site) (hashes []string, err error)) error {
	return apply(func(c *change) error {
		return c.editLock(dir, func(s *site) ([]string, error) { return edit(c, s) })
	})
}

// Install writes the wrapped provider into a working directory, for each platform of the binaries, and
// pins it in the lock file. Packages that an earlier call made for other platforms stay. The
// stock provider comes from the directory itself, or from the mirror if that is not "".
func Install(dir, mirror string, binaries Binaries) ([]Package, error) {
	var packages []Package
	err := editOneLock(dir, func(c *change, s *site) ([]string, error) {
		if pins, _ := readPins(dir); pins[s.Address].Version != "" {
			return nil, fmt.Errorf("%s is pinned to a mirror; run `hooktrail provider lock --undo` first", s.Provider)
		}
		next, hashes := receipt{Version: s.Version, StockHashes: s.Hashes}, map[string]string{}
		switch {
		case s.isPinned():
			next = s.receipt
			maps.Copy(hashes, s.wrapped)
			maps.DeleteFunc(hashes, func(_, hash string) bool { return !slices.Contains(s.Hashes, hash) })
		case s.receipt.Version == s.Version:
			next.Vendored = s.receipt.Vendored
		default:
			if err := s.unwrap(c); err != nil {
				return nil, err
			}
		}
		for _, platform := range slices.Sorted(maps.Keys(binaries)) {
			if folder := os.DirFS(s.folder(s.Version, platform)); exists(s.folder(s.Version, platform)) && !isWrapped(folder) && !slices.Contains(next.Vendored, platform) {
				next.Vendored = append(next.Vendored, platform)
			}
			var err error
			if hashes[platform], err = s.wrapFor(c, platform, mirror, binaries[platform], next.StockHashes); err != nil {
				return nil, err
			}
		}
		for _, platform := range slices.Sorted(maps.Keys(hashes)) {
			packages = append(packages, Package{Provider: s.Provider, Platform: platform, Hash: hashes[platform]})
		}
		text, _ := json.MarshalIndent(next, "", "  ") // It has only strings.
		return slices.Sorted(maps.Values(hashes)), errors.Join(c.write(s.beside(receiptName), append(text, '\n')), c.write(s.beside(attributesName), []byte(attributes)))
	})
	return packages, err
}

// wrapFor also replaces the installed provider, so that the directory needs no new `init`.
func (s *site) wrapFor(c *change, platform, mirror string, hooktrail Binary, trusted []string) (string, error) {
	source, err := s.stockFor(platform, mirror)
	if err != nil {
		return "", err
	}
	staged, err := c.replace(s.folder(s.Version, platform))
	if err != nil {
		return "", err
	}
	hash, err := wrapFrom(source, hooktrail, staged, trusted)
	if err == nil && platform == ownPlatform && exists(s.installedIn(s.dir)) {
		err = c.copyPackage(staged, s.installedIn(s.dir))
	}
	return hash, err
}

func (s *site) stockFor(platform, mirror string) (string, error) {
	for _, mirror := range []string{mirror, filepath.Join(DataDir(s.dir), "providers"), filepath.Join(s.dir, pluginsFolder)} {
		if mirror == "" {
			continue
		}
		for _, p := range packagesIn(mirror) {
			if p.in("", p.Platform) == s.in("", platform) && exists(p.source) {
				return p.source, nil
			}
		}
	}
	if platform == ownPlatform && !s.isPinned() {
		return "", fmt.Errorf("%s is not installed; run `terraform init` first", s.Provider)
	}
	return "", fmt.Errorf("there is no %s for %s; get it with `terraform providers mirror -platform=%[2]s DIR`, and pass --from DIR", s.Provider, platform)
}

// Uninstall takes the wrapped provider out of a working directory, and pins the stock one again.
func Uninstall(dir string) error {
	var emptied []string
	err := editOneLock(dir, func(c *change, s *site) (hashes []string, err error) {
		if s.receipt.Version == "" {
			return nil, nil
		}
		if s.isPinned() {
			hashes = s.receipt.StockHashes
		}
		if installed := s.installedIn(dir); isWrapped(os.DirFS(installed)) {
			err = c.copyPackage(filepath.Join(installed, stockFolder), installed)
		}
		emptied = append(emptied, s.beside(s.receipt.Version))
		return hashes, errors.Join(err, s.unwrap(c), c.remove(s.beside(receiptName)), c.remove(s.beside(attributesName)))
	})
	if err != nil {
		return err
	}
	if len(emptied) == 0 {
		return fmt.Errorf("%s has no provider that `hooktrail provider install` has wrapped", filepath.Join(dir, pluginsFolder))
	}
	for _, name := range emptied {
		for name != filepath.Clean(dir) && os.Remove(name) == nil {
			name = filepath.Dir(name)
		}
	}
	return nil
}

// unwrap removes the wrapped packages, and puts back the stock ones that they replaced.
func (s *site) unwrap(c *change) (err error) {
	for platform := range s.wrapped {
		if folder := s.folder(s.receipt.Version, platform); slices.Contains(s.receipt.Vendored, platform) {
			err = errors.Join(err, c.copyPackage(filepath.Join(folder, stockFolder), folder))
		} else {
			err = errors.Join(err, c.remove(folder))
		}
	}
	return err
}

func (c *change) copyPackage(source, target string) error {
	staged, err := c.replace(target)
	if err != nil {
		return err
	}
	return copyPackage(os.DirFS(source), staged)
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
