package scenario

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
)

func (s *Scenario) validate() error {
	if s.About == "" || s.Terraform == "" || len(s.Steps) == 0 {
		return errors.New("a scenario needs about, terraform and steps")
	}
	for i, hook := range s.Webhooks {
		if err := validateEdits(hook.Edits); err != nil {
			return fmt.Errorf("webhook %d: %w", i, err)
		}
	}
	for i, policy := range s.Policies {
		if len(policy.Resources) == 0 || policy.Patch == "" {
			return fmt.Errorf("policy %d needs resources and a patch", i)
		}
	}
	for i, step := range s.Steps {
		if err := errors.Join(step.validateKeys(), s.validateValues(step)); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return nil
}

func (step Step) runsTerraform() bool { return step.Apply != "" || step.Plan != "" }

func (step Step) runsCommand() bool {
	return step.runsTerraform() || len(step.Hooktrail)+len(step.Kubectl)+len(step.Helm) > 0
}

func (step Step) addressesObject() bool {
	return step.Patch != nil || len(step.Live) > 0 || step.Wait != "" || len(step.Unchanged) > 0
}

// validateKeys refuses a key that the step's kind would ignore.
func (step Step) validateKeys() error {
	switch {
	case count(step.Apply != "", step.Plan != "", len(step.Hooktrail) > 0, len(step.Kubectl) > 0, len(step.Helm) > 0, step.Patch != nil, len(step.Live) > 0,
		step.Wait != "", step.Webhook != nil, step.Deny.Given, step.Recorder != "") != 1:
		return errors.New("want exactly one of apply, plan, hooktrail, kubectl, helm, patch, live, wait, webhook, deny and recorder")
	case !step.runsTerraform() && (step.Stock || step.Args != nil):
		return errors.New("stock and args need apply or plan")
	case !step.runsCommand() && (step.Env != nil || step.Shows != "" || step.Hides != "" || step.DryRuns != nil || step.Writes != nil):
		return errors.New("env, shows, hides, dry_runs and writes need apply, plan or hooktrail")
	case !step.runsCommand() && (step.Released || step.Unchanged != nil):
		return errors.New("released and unchanged need apply, plan or hooktrail")
	case step.Stock && step.Released:
		return errors.New("a stock step runs no hooktrail, released or not")
	case !step.runsCommand() && step.Patch == nil && step.As != "":
		return errors.New("as needs apply, plan, hooktrail or patch")
	case len(step.Hooktrail)+len(step.Kubectl)+len(step.Helm) == 0 && (step.Exit != 0 || step.Save != "" || step.SameAs != ""):
		return errors.New("exit, save and same_as need hooktrail, kubectl or helm")
	case step.Patch == nil && (step.Type != "" || step.Manager != "" || step.Subresource != ""):
		return errors.New("type, manager and subresource need patch")
	case !step.addressesObject() && step.Object != "":
		return errors.New("object needs patch, live, wait or unchanged")
	case step.Webhook == nil && step.Edits != nil:
		return errors.New("edits need a webhook")
	}
	return nil
}

func (s *Scenario) validateValues(step Step) error {
	switch {
	case !slices.Contains([]string{"", "ok", "fails"}, step.Apply):
		return fmt.Errorf("apply is %q, want ok or fails", step.Apply)
	case !slices.Contains([]string{"", "empty", "changes"}, step.Plan):
		return fmt.Errorf("plan is %q, want empty or changes", step.Plan)
	case !slices.Contains([]string{"", "down", "up", "released"}, step.Recorder):
		return fmt.Errorf("recorder is %q, want down, up or released", step.Recorder)
	case step.addressesObject() && s.Object == "" && step.Object == "":
		return errors.New("patch, live, wait and unchanged need the scenario's object, or their own")
	case step.Patch != nil && (step.As == "" || step.Manager == ""):
		return errors.New("patch needs a manager, and as")
	case step.runsCommand() && step.As != "" && !isLabUser(step.As):
		return fmt.Errorf("as is %q, want deployer, reader, person, controller or pipeline", step.As)
	case step.Webhook != nil && (*step.Webhook < 0 || *step.Webhook >= len(s.Webhooks)):
		return fmt.Errorf("there is no webhook %d", *step.Webhook)
	}
	for _, pattern := range slices.Concat(partsOf(step.Shows), partsOf(step.Hides)) {
		if _, err := regexp.Compile(pattern); err != nil {
			return err
		}
	}
	return validateEdits(step.Edits)
}

func count(conditions ...bool) int {
	return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds }))
}
