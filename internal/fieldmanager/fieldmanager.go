// Package fieldmanager names the field managers under which Terraform's providers write.
package fieldmanager

import (
	"slices"

	"github.com/hooktrail/hooktrail/record"
)

const (
	// Apply is shared by each resource of hashicorp/kubernetes that uses server-side apply.
	Apply = "Terraform"
	// Typed is what the API server makes of the User-Agent of its other resources.
	Typed = "HashiCorp"
	// Helm matches the Helm provider, which writes under the name of its binary.
	Helm = "terraform-provider-helm*"
)

// Defaults returns those whose writes are recorded if the policy lists none.
func Defaults() []string { return []string{Apply, Typed, Helm} }

// Matches reports whether a manager is among the patterns, in which * stands for any text.
func Matches(patterns []string, manager string) bool {
	return manager != "" && slices.ContainsFunc(patterns, func(pattern string) bool { return record.Glob(pattern, manager) })
}
