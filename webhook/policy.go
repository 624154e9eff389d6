package webhook

import (
	"fmt"
	"os"

	"sigs.k8s.io/yaml"

	"github.com/hooktrail/hooktrail/recorder"
)

// LoadPolicy reads a policy from a YAML file, and refuses unknown fields. Managers
// and controllers that the file leaves out are those of [recorder.DefaultPolicy].
func LoadPolicy(path string) (recorder.Policy, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return recorder.Policy{}, fmt.Errorf("reading the policy: %w", err)
	}
	// Decoding over the defaults would blend each rule with the default rule at its position.
	var policy recorder.Policy
	if err := yaml.UnmarshalStrict(text, &policy); err != nil {
		return recorder.Policy{}, fmt.Errorf("%s: %w", path, err)
	}
	defaults := recorder.DefaultPolicy()
	if policy.Managers == nil {
		policy.Managers = defaults.Managers
	}
	if policy.Controllers == nil {
		policy.Controllers = defaults.Controllers
	}
	if _, err := recorder.New(policy); err != nil {
		return recorder.Policy{}, fmt.Errorf("%s: %w", path, err)
	}
	return policy, nil
}
