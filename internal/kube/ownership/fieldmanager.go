package ownership

import (
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

const (
	// ApplyManager is shared by each resource of hashicorp/kubernetes that uses server-side apply.
	ApplyManager = "Terraform"
	// TypedManager is what the API server makes of the User-Agent of its other resources.
	TypedManager = "HashiCorp"
	// HelmManagers matches the Helm provider, which writes under the name of its binary.
	HelmManagers = "terraform-provider-helm*"
)

// DefaultManagers returns those whose writes are recorded if the policy lists none.
func DefaultManagers() []string { return []string{ApplyManager, TypedManager, HelmManagers} }

// MatchesManager reports whether a manager is among the patterns, in which * stands for any text.
func MatchesManager(patterns []string, manager string) bool {
	return manager != "" && slices.ContainsFunc(patterns, func(pattern string) bool { return record.Glob(pattern, manager) })
}
