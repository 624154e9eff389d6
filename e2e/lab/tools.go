package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

// Checkout returns the root of the repository that holds the working directory.
func Checkout() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "hack", "tools.sh")); err == nil {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			return "", errors.New("the working directory is not inside a hooktrail checkout")
		}
		dir = filepath.Dir(dir)
	}
}

func toolsDir() (string, error) {
	if dir := os.Getenv("HOOKTRAIL_TOOLS"); dir != "" {
		return filepath.Abs(dir)
	}
	checkout, err := Checkout()
	return filepath.Join(checkout, ".tools"), err
}

// Tool returns the path of a program such as helm or kubectl: the pinned one, or else the one on PATH.
func Tool(name string) (string, error) {
	dir, err := toolsDir()
	if err != nil {
		return "", err
	}
	if path, err := exec.LookPath(filepath.Join(dir, "bin", name)); err == nil {
		return path, nil
	}
	if path, err := exec.LookPath(name); err == nil {
		return path, nil
	}
	return "", fmt.Errorf("%s is neither in %s nor on PATH: see hack/README.md#pinned-programs", name, dir)
}

// Provider is a pinned release of hashicorp/kubernetes, named by the start of its version.
type Provider string

// The providers that `make tools` fetches.
const (
	Provider3   Provider = "3"    // 3.1.0, plugin protocol 6
	Provider2   Provider = "2"    // 2.38.0, plugin protocol 5
	Provider230 Provider = "2.30" // 2.30.0, the last that takes a host without a scheme for HTTPS under insecure
)

// Mirror returns a folder for `init -plugin-dir` that offers this release, the Helm provider and the kubectl one (as
// hashicorp/kubectl), under the default registries of both Terraform and OpenTofu.
func (p Provider) Mirror() (string, error) {
	dir, err := toolsDir()
	if err != nil {
		return "", err
	}
	mirror := filepath.Join(dir, "providers", string(p))
	if _, err := os.Stat(mirror); err != nil {
		return "", fmt.Errorf("no Kubernetes provider %s.x, run `make tools`: %w", p, err)
	}
	return mirror, nil
}

// Binary returns the path of the hooktrail binary under test.
func Binary() (string, error) { return binary() }

var binary = sync.OnceValues(func() (string, error) {
	if path := os.Getenv("HOOKTRAIL_BINARY"); path != "" {
		return filepath.Abs(path)
	}
	checkout, err := Checkout()
	if err != nil {
		return "", err
	}
	// A fixed place lets the go command skip the link when nothing has changed.
	path := filepath.Join(checkout, "bin", "lab", "hooktrail")
	build := exec.CommandContext(context.Background(), "go", "build", "-o", path, "./cmd/hooktrail")
	build.Dir = checkout
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building hooktrail: %w\n%s", err, output)
	}
	return path, nil
})
