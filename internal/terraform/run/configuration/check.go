package configuration

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apparentlymart/go-versions/versions"

	"github.com/hooktrail/hooktrail/internal/terraform/install"
)

// Check returns an error if a module forbids the locked version. Terraform checks that for every
// provider but a reattached one, so hooktrail has to do it in its place.
//
// See VerifyDependencySelections in https://github.com/hashicorp/terraform/blob/v1.15.5/internal/configs/config.go.
func (modules Modules) Check(locked install.Provider) error {
	var constraints []string
	for _, module := range modules {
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
