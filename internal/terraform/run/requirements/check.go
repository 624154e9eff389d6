// Package requirements reads a configuration's moved blocks and version constraints. Terraform checks those constraints against the
// lock file for every provider but a reattached one, so hooktrail has to do that in its place.
//
// See VerifyDependencySelections in https://github.com/hashicorp/terraform/blob/v1.15.5/internal/configs/config.go.
package requirements

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apparentlymart/go-versions/versions"

	"github.com/hooktrail/hooktrail/internal/terraform/install"
)

// Check returns an error if the configuration in the working directory, or a module that it calls, forbids the locked version.
func Check(locked install.Provider, isOpenTofu bool) error {
	var constraints []string
	for _, module := range readModules(".", isOpenTofu) {
		constraints = append(constraints, module.constraintsOn(locked.Address)...)
	}
	if len(constraints) == 0 {
		return nil
	}

	slices.Sort(constraints)
	all := strings.Join(slices.Compact(constraints), ", ")
	allowed, err := versions.MeetingConstraintsStringRuby(all)
	if err != nil {
		return fmt.Errorf("provider %s: the version constraints %q are not valid: %w", locked.Address, all, err)
	}
	if version, err := versions.ParseVersion(locked.Version); err != nil || !allowed.Has(version) {
		return fmt.Errorf("provider %s: locked version selection %s doesn't match the updated version constraints %q; to update the lock file, run init -upgrade",
			locked.Address, locked.Version, all)
	}
	return nil
}

// readModules returns the root module and all that it calls, each by its key, such as "network.subnets".
func readModules(root string, isOpenTofu bool) map[string]Module {
	moduleDirs, modules := installedModules(root), map[string]Module{}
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

func (m Module) constraintsOn(address string) []string {
	var constraints []string
	for localName, requirement := range m.Required {
		if requirement.Version != "" && Names(m.Source(localName), address) {
			constraints = append(constraints, requirement.Version)
		}
	}
	for block, version := range m.blockVersions {
		if Names(m.Source(block.localName), address) {
			constraints = append(constraints, version)
		}
	}
	return constraints
}

// Names reports whether a source stands for an address in the lock file. A source may
// leave out the host of the default registry, and then also the namespace "hashicorp".
func Names(source, address string) bool {
	if source = strings.ToLower(source); !strings.Contains(source, "/") {
		source = "hashicorp/" + source
	}
	return slices.Contains([]string{source, "registry.terraform.io/" + source, "registry.opentofu.org/" + source}, address)
}
