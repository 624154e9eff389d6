// Package scenario reads and plays scenario files: a Terraform configuration, the webhooks around it, and what
// each apply and plan should come to. README.md in this folder describes the format.
package scenario

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

// Scenario is one situation that Terraform users meet.
type Scenario struct {
	About     string `json:"about"`
	Terraform string `json:"terraform"`
	// Chart is the one template of the Helm chart in ./chart.
	Chart string `json:"chart"`
	// Env holds variables for every step.
	Env      map[string]string `json:"env"`
	Webhooks []Webhook         `json:"webhooks"`
	Policies []Policy          `json:"policies"`
	// RecorderPolicy is the content of the file for `hooktrail serve --policy`.
	RecorderPolicy map[string]any `json:"recorder_policy"`
	// Object is what patch, live and wait steps address, in kubectl's form. $ns stands for the namespace.
	Object               string           `json:"object"`
	Existing             []map[string]any `json:"existing"`
	CreatesNamespace     bool             `json:"creates_namespace"`
	AppliedBeforeInstall bool             `json:"applied_before_install"`
	Steps                []Step           `json:"steps"`
}

// Webhook is a third-party webhook.
type Webhook struct {
	Resources    []string                              `json:"resources"`
	Operations   []registrationv1.OperationType        `json:"operations"`
	Reinvocation registrationv1.ReinvocationPolicyType `json:"reinvocation"`
	Edits        []Edit                                `json:"edits"`
	SkipsDryRuns bool                                  `json:"skips_dry_runs"`
}

// Policy is a MutatingAdmissionPolicy.
type Policy struct {
	Resources []string `json:"resources"`
	// Patch is a CEL expression that gives a list of JSONPatch.
	Patch string `json:"patch"`
}

// Step holds exactly one of Apply, Plan, Hooktrail, Kubectl, Helm, Patch, Live, Wait, Webhook, Deny and Recorder.
type Step struct {
	Apply string              `json:"apply"`
	Plan  string              `json:"plan"`
	V     *intstr.IntOrString `json:"v"`
	Stock bool                `json:"stock"`
	Args  []string            `json:"args"`

	Hooktrail []string `json:"hooktrail"`
	Kubectl   []string `json:"kubectl"`
	Helm      []string `json:"helm"`
	Exit      int      `json:"exit"`
	Save      string   `json:"save"`
	SameAs    string   `json:"same_as"`

	// These go with each step that runs a program. As also goes with Patch.
	As        string            `json:"as"`
	Env       map[string]string `json:"env"`
	Shows     string            `json:"shows"`
	Hides     string            `json:"hides"`
	Released  bool              `json:"released"`
	Unchanged []Pointer         `json:"unchanged"`
	DryRuns   *int              `json:"dry_runs"`
	Writes    *int              `json:"writes"`

	Patch       any    `json:"patch"`
	Type        string `json:"type"`
	Manager     string `json:"manager"`
	Subresource string `json:"subresource"`

	Live map[Pointer]any `json:"live"`
	Wait string          `json:"wait"`
	// Object takes the place of the scenario's in this step.
	Object string `json:"object"`

	Webhook *int   `json:"webhook"`
	Edits   []Edit `json:"edits"`

	Deny     Denial `json:"deny"`
	Recorder string `json:"recorder"`
}

// Denial is the value of a deny step. It tells `deny: null`, which lifts the denial, from a step without that key.
type Denial struct {
	Given bool
	// Condition is a CEL expression, or empty for null.
	Condition string
}

// UnmarshalJSON accepts a string or null.
func (d *Denial) UnmarshalJSON(text []byte) error {
	d.Given = true
	return json.UnmarshalCaseSensitivePreserveInts(text, &d.Condition)
}

// OwnsRecorder reports whether the scenario stops or replaces the recorder, or gives it a policy. Its play then
// runs a recorder itself, so no other recorder or play may use the cluster meanwhile.
func (s *Scenario) OwnsRecorder() bool {
	return s.RecorderPolicy != nil || slices.ContainsFunc(s.Steps, func(step Step) bool { return step.Recorder != "" })
}

// Name returns the name of the scenario in a file.
func Name(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// Load reads a scenario file with [Parse].
func Load(path string) (*Scenario, error) { return LoadParts(path) }

// LoadParts reads one scenario whose top-level keys are spread over several files, so that scenarios can share some.
func LoadParts(paths ...string) (*Scenario, error) {
	var content []byte
	for _, path := range paths {
		part, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		content = append(append(content, part...), '\n')
	}
	s, err := Parse(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(paths, " + "), err)
	}
	return s, nil
}

// Parse decodes a scenario strictly, since a misspelt key would be a check that never runs.
func Parse(content []byte) (*Scenario, error) {
	document, err := yaml.YAMLToJSONStrict(content)
	if err != nil {
		return nil, err
	}
	var s Scenario
	complaints, err := json.UnmarshalStrict(document, &s)
	if err := errors.Join(append(complaints, err)...); err != nil {
		return nil, err
	}
	if err := s.validate(); err != nil {
		return nil, err
	}
	return &s, nil
}
