package webhook

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"github.com/hooktrail/hooktrail/recorder"
)

// LoadPolicy reads a policy from a YAML file with one document, and refuses unknown fields.
// Managers and controllers that the file leaves out are those of [recorder.DefaultPolicy].
func LoadPolicy(path string) (recorder.Policy, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return recorder.Policy{}, fmt.Errorf("reading the policy: %w", err)
	}
	if text, err = onlyDocument(text); err != nil {
		return recorder.Policy{}, fmt.Errorf("%s: %w", path, err)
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

// onlyDocument returns the one document of a YAML stream that has content.
func onlyDocument(stream []byte) ([]byte, error) {
	var only *yamlv3.Node
	for decoder := yamlv3.NewDecoder(bytes.NewReader(stream)); ; {
		var document yamlv3.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && only == nil:
			return nil, errors.New("the file holds no policy; leave out --policy for the defaults")
		case errors.Is(err, io.EOF):
			return yamlv3.Marshal(only)
		case err != nil:
			return nil, err
		case document.Content[0].ShortTag() == "!!null":
		case only != nil:
			return nil, fmt.Errorf("a policy is one YAML document, but a second has content on line %d; merge the two", document.Content[0].Line)
		default:
			only = &document
		}
	}
}
