package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// PinsName is the file beside a lock file that says what [Pin] has done to it. Later releases must keep reading it.
const PinsName = ".terraform.lock.hooktrail.json"

// pin is the change to one provider's hashes.
type pin struct {
	Version     string   `json:"version"`
	Hashes      []string `json:"hashes"`
	StockHashes []string `json:"stockHashes"`
}

// pinsOf returns where a working directory's pins are. Directories that share a lock file through links share them too.
func pinsOf(dir string) string {
	if lock, err := filepath.EvalSymlinks(filepath.Join(dir, lockName)); err == nil {
		dir = filepath.Dir(lock)
	}
	return filepath.Join(dir, PinsName)
}

// readPins returns the pins by address.
func readPins(dir string) (map[string]pin, error) {
	pins := map[string]pin{}
	text, err := os.ReadFile(pinsOf(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return pins, nil
	}
	if err == nil {
		err = json.Unmarshal(text, &pins)
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", pinsOf(dir), err)
	}
	return pins, nil
}

// stockHashes returns the hashes of a provider that were not pinned by us, with those that were replaced.
func (p pin) stockHashes(locked Provider) []string {
	if p.Version != locked.Version {
		return locked.Hashes
	}
	others := slices.DeleteFunc(slices.Clone(locked.Hashes), func(hash string) bool { return slices.Contains(p.Hashes, hash) })
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.StockHashes, others))))
}

// Pinned is a provider whose hashes were changed in a working directory.
type Pinned struct {
	Provider
	Dir string
}

// Pin puts the hashes of a mirror's wrapped packages into the lock files, in place of all others. It changes all of them or none.
func Pin(mirror string, dirs []string) ([]Pinned, error) {
	hashes, err := wrappedHashes(mirror)
	if err != nil {
		return nil, err
	}
	return editPins(dirs, func(s *site, pins map[string]pin) ([]string, error) {
		wrapped := hashes[s.String()]
		switch {
		case s.receipt.Version != "":
			return nil, fmt.Errorf("%s has a package of its own; run `hooktrail provider uninstall` there first", s.dir)
		case wrapped == nil:
			return nil, fmt.Errorf("%s needs %s, which %s does not have wrapped", s.dir, s.Provider, mirror)
		}
		stock := slices.DeleteFunc(pins[s.Address].stockHashes(s.Provider), func(hash string) bool { return slices.Contains(wrapped, hash) })
		pins[s.Address] = pin{Version: s.Version, Hashes: wrapped, StockHashes: stock}
		return wrapped, nil
	})
}

// Unpin gives the lock files the hashes back that they had before [Pin].
func Unpin(dirs []string) ([]Pinned, error) {
	return editPins(dirs, func(s *site, pins map[string]pin) ([]string, error) {
		p, isPinned := pins[s.Address]
		if delete(pins, s.Address); !isPinned {
			return nil, nil
		}
		return append([]string{}, p.stockHashes(s.Provider)...), nil
	})
}

func editPins(dirs []string, edit func(*site, map[string]pin) ([]string, error)) (changed []Pinned, err error) {
	err = apply(func(c *change) error {
		for _, dir := range dirs {
			pins, err := readPins(dir)
			if err != nil {
				return err
			}
			err = c.editLock(dir, func(s *site) ([]string, error) {
				hashes, err := edit(s, pins)
				if hashes == nil {
					return nil, err
				}
				changed = append(changed, Pinned{s.Provider, dir})
				// Terraform refuses to install a package in the place of a link to a cache or a mirror.
				if installed, _ := hashOf(os.DirFS(s.installedIn(dir))); s.IsInstalled(dir) && !slices.Contains(hashes, installed) {
					err = c.remove(s.installedIn(dir))
				}
				return hashes, err
			})
			if text, _ := json.MarshalIndent(pins, "", "  "); err == nil && len(pins) > 0 { // They have only strings.
				err = c.write(pinsOf(dir), append(text, '\n'))
			} else if err == nil {
				err = c.remove(pinsOf(dir))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return changed, err
}

// wrappedHashes returns the hashes of a mirror's wrapped packages, by provider and version.
func wrappedHashes(mirror string) (map[string][]string, error) {
	hashes := map[string][]string{}
	for _, p := range packagesIn(mirror) {
		pkg, err := openPackage(p.source)
		if err != nil {
			return nil, err
		}
		if isWrapped(pkg) {
			p.Hash, err = hashOf(pkg)
			hashes[p.String()] = slices.Sorted(slices.Values(append(hashes[p.String()], p.Hash)))
		}
		if err = errors.Join(err, pkg.Close()); err != nil {
			return nil, err
		}
	}
	if len(hashes) == 0 {
		return nil, fmt.Errorf("%s has no wrapped provider; give the folder that `hooktrail provider mirror` wrote", mirror)
	}
	return hashes, nil
}
