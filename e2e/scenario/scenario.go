// Package scenario reads and plays scenario files: a Terraform configuration, the webhooks around it, and what
// each apply and plan should come to. README.md in this folder describes the format.
package scenario

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

// Scenario is one situation that Terraform users meet.
type Scenario struct {
	About     string    `json:"about"`
	Terraform string    `json:"terraform"`
	Webhooks  []Webhook `json:"webhooks"`
	// Object is what patch and live steps address, in kubectl's form. $ns stands for the namespace.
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
}

// Step holds exactly one of Apply, Plan, Patch, Live and Webhook.
type Step struct {
	Apply string              `json:"apply"`
	Plan  string              `json:"plan"`
	V     *intstr.IntOrString `json:"v"`
	Stock bool                `json:"stock"`
	Shows string              `json:"shows"`
	Hides string              `json:"hides"`

	Patch   any    `json:"patch"`
	Type    string `json:"type"`
	As      string `json:"as"`
	Manager string `json:"manager"`

	Live map[Pointer]any `json:"live"`

	Webhook *int   `json:"webhook"`
	Edits   []Edit `json:"edits"`
}

// Name returns the name of the scenario in a file.
func Name(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// Load reads a scenario file with [Parse].
func Load(path string) (*Scenario, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	s, err := Parse(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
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

func (s *Scenario) validate() error {
	if s.About == "" || s.Terraform == "" || len(s.Steps) == 0 {
		return errors.New("a scenario needs about, terraform and steps")
	}
	for i, hook := range s.Webhooks {
		if err := validateEdits(hook.Edits); err != nil {
			return fmt.Errorf("webhook %d: %w", i, err)
		}
	}
	for i, step := range s.Steps {
		if err := s.validateStep(step); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return nil
}

func (s *Scenario) validateStep(step Step) error {
	switch {
	case count(step.Apply != "", step.Plan != "", step.Patch != nil, len(step.Live) > 0, step.Webhook != nil) != 1:
		return errors.New("want exactly one of apply, plan, patch, live and webhook")
	case !slices.Contains([]string{"", "ok", "fails"}, step.Apply):
		return fmt.Errorf("apply is %q, want ok or fails", step.Apply)
	case !slices.Contains([]string{"", "empty", "changes"}, step.Plan):
		return fmt.Errorf("plan is %q, want empty or changes", step.Plan)
	case (step.Patch != nil || step.Live != nil) && s.Object == "":
		return errors.New("patch and live need the scenario's object")
	case step.Patch != nil && (writers[step.As] == nil || step.Manager == ""):
		return errors.New("patch needs a manager, and as: person, controller, pipeline or deployer")
	case step.Webhook != nil && (*step.Webhook < 0 || *step.Webhook >= len(s.Webhooks)):
		return fmt.Errorf("there is no webhook %d", *step.Webhook)
	case step.Webhook == nil && step.Edits != nil:
		return errors.New("edits need a webhook")
	}
	for _, pattern := range []string{step.Shows, step.Hides} {
		if _, err := regexp.Compile(pattern); err != nil {
			return err
		}
	}
	return validateEdits(step.Edits)
}

func count(conditions ...bool) int {
	return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds }))
}
