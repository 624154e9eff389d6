package install

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// change replaces several files and folders, all or none. Each new version is
// prepared beside its place, so that only renames are left for the end.
type change struct {
	steps []step
	// made are the folders that did not exist, outermost first.
	made []string
}

// step has the new version in work/new, if there is one, and keeps the old in work/old.
type step struct{ target, work string }

func (s step) renames() [][2]string {
	return [][2]string{{s.target, filepath.Join(s.work, "old")}, {filepath.Join(s.work, "new"), s.target}}
}

// replace returns the path at which to make the target's new version. If none is made, the target is removed.
func (c *change) replace(target string) (string, error) {
	if err := c.makeFolder(filepath.Dir(target)); err != nil {
		return "", err
	}
	work, err := os.MkdirTemp(filepath.Dir(target), ".hooktrail")
	if err != nil {
		return "", err
	}
	c.steps = append(c.steps, step{target, work})
	return filepath.Join(work, "new"), nil
}

func (c *change) remove(target string) error {
	_, err := c.replace(target)
	return err
}

// write keeps the permissions of a file that exists.
func (c *change) write(target string, content []byte) error {
	mode := readable
	if info, err := os.Stat(target); err == nil {
		mode = info.Mode().Perm()
	}
	name, err := c.replace(target)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(name, content, mode), os.Chmod(name, mode)) // The umask applies only to the first.
}

func (c *change) makeFolder(name string) error {
	if _, err := os.Stat(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := c.makeFolder(filepath.Dir(name)); err != nil {
		return err
	}
	c.made = append(c.made, name)
	return os.Mkdir(name, executable)
}

// apply makes what prepare has prepared, unless that or a rename fails.
func apply(prepare func(*change) error) error {
	c := &change{}
	err := prepare(c)
	if err == nil {
		var isSettled bool
		if isSettled, err = c.commit(); !isSettled {
			return err // The work folders hold the old versions.
		}
	}
	for _, s := range c.steps {
		_ = os.RemoveAll(s.work) // What is left of it is of no use to Terraform, and no harm.
	}
	for _, name := range slices.Backward(c.made) {
		_ = os.Remove(name) // It stays if it holds something.
	}
	return err
}

// commit reports whether the old versions may go.
func (c *change) commit() (isSettled bool, err error) {
	var done [][2]string
	for _, s := range c.steps {
		for _, r := range s.renames() {
			if err = os.Rename(r[0], r[1]); err == nil {
				done = append(done, r)
			} else if !errors.Is(err, fs.ErrNotExist) {
				var undoing error
				for _, r := range slices.Backward(done) {
					undoing = errors.Join(undoing, os.Rename(r[1], r[0]))
				}
				return undoing == nil, errors.Join(err, undoing)
			}
		}
	}
	return true, nil
}
