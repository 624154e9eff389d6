// Package configuration reads from Terraform's files what Terraform tells no provider:
// version constraints, moved blocks and ignore_changes.
package configuration

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/hooktrail/hooktrail/internal/terraform/install"
)

// Modules holds the root module and all that it calls, each by its key, such as "network.subnets".
type Modules map[string]Module

// Read reads the configuration in a working directory.
func Read(root string, isOpenTofu bool) Modules {
	moduleDirs, modules := installedModules(root), Modules{}
	var visit func(key, dir string)
	visit = func(key, dir string) {
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(root, dir)
		}
		modules[key] = ReadModule(os.DirFS(dir), isOpenTofu)
		// The list of installed modules also has those that are no longer called.
		for _, name := range modules[key].calls {
			if childKey := strings.TrimPrefix(key+"."+name, "."); moduleDirs[childKey] != "" {
				visit(childKey, moduleDirs[childKey])
			}
		}
	}
	visit("", ".")
	return modules
}

// installedModules returns the folder of each module by its key. Terraform refuses a configuration that calls a module which is not among them.
func installedModules(root string) map[string]string {
	var manifest struct{ Modules []struct{ Key, Dir string } }
	text, _ := os.ReadFile(filepath.Join(install.DataDir(root), "modules", "modules.json"))
	_ = json.Unmarshal(text, &manifest) // A configuration without modules has no such file.
	dirs := map[string]string{}
	for _, module := range manifest.Modules {
		dirs[module.Key] = module.Dir
	}
	return dirs
}
