package terraform_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

const refusedPlan = "apply-this-plan-with-hooktrail-run"

func TestAPlainApplyRefusesAPlanThatHidesFields(t *testing.T) {
	const constraint = "terraform {\n required_providers {\n k8s = { source = \"hashicorp/kubernetes\", version = \"~> 3.0\" }\n }\n}\n"
	for name, options := range map[string]lab.WorkspaceOptions{
		"typed":      {Config: configMap},
		"manifest":   {Config: widget, CLI: lab.OpenTofu},
		"local name": {Config: constraint + strings.Replace(configMap, "{\n", "{\n  provider = k8s\n", 1)},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, options)
			s.apply()
			shows(t, s.plan(hasChanges, "-out=saved", "-var=v=2").Stderr, "; apply this plan with: hooktrail run -- "+s.Program+" apply saved\n$")
			shows(t, s.expect(s.Plain, fails, "apply", "saved").Output, refusedPlan)
			shows(t, s.expect(s.Plain, succeeds, "show", "-json", "saved").Stdout, `"actions":\["update"\]`)
			if output := s.expect(s.Wrapped, succeeds, "apply", "saved").Output; strings.Contains(output, "Warning") {
				t.Errorf("the apply warns:\n%s", output)
			}
			s.plan(succeeds, "-var=v=2")
		})
	}
}

func TestOtherSavedPlansCrossOver(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap})
	for i, step := range []struct {
		plan, apply runner
		label       string
	}{
		// A creation hides nothing.
		{s.Wrapped, s.Plain, "fromHook"},
		{s.Wrapped, s.Wrapped, "fromHook"},
		// A plain plan removes the label, and that is what was approved.
		{s.Plain, s.Wrapped, ""},
		{s.Wrapped, s.Plain, ""},
	} {
		release := "-var=v=" + string(rune('1'+i))
		s.expect(step.plan, succeeds, "plan", "-out=saved", release)
		s.expect(step.apply, succeeds, "apply", "saved")
		s.live("configmap/app", ".metadata.labels.injected", step.label)
		s.plan(succeeds, release)
	}
}

func TestAnApplyRefusesIfWhatItsPlanHidHasChanged(t *testing.T) {
	for name, test := range map[string]struct{ config, object, patch, release string }{
		"typed":    {configMap, "configmap/app", `{"metadata":{"labels":{"injected":"edited"}}}`, ".data.release"},
		"manifest": {widget, "widget/app", `{"spec":{"parameters":{"injected":"edited"}}}`, ".spec.parameters.release"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, lab.WorkspaceOptions{Config: test.config})
			s.apply()
			assert.NoError(t, cluster.RemoveWebhook(t.Context(), s.namespace+"-parameter"))
			s.plan(hasChanges, "-out=saved", "-var=v=2")
			s.kubectl(cluster.Person, "patch", test.object, "--type=merge", "-p", test.patch)
			shows(t, s.expect(s.Wrapped, fails, "apply", "saved").Output, `has\s+changed\s+since.*Plan\s+again.*injected`)
			s.live(test.object, test.release, "1")
			shows(t, s.apply("-var=v=2").Output, "edited")
			s.live(test.object, test.release, "2")
		})
	}
}

func TestAFaultOnADryRunDoesNotOverrideThePlan(t *testing.T) {
	s := newSite(t, lab.WorkspaceOptions{Config: configMap})
	var faults atomic.Int32
	assert.NoError(t, cluster.AddWebhook(t.Context(), lab.Webhook{
		Name: s.namespace + "-flaky", Namespace: s.namespace, Resources: []string{"configmaps"},
		Edit: func(object *unstructured.Unstructured, request *admissionv1.AdmissionRequest) error {
			if *request.DryRun && faults.Add(-1) >= 0 {
				panic(http.ErrAbortHandler) // The API server answers with status 500.
			}
			if release, _, _ := unstructured.NestedString(object.Object, "data", "release"); release != "1" {
				return nil
			}
			return unstructured.SetNestedField(object.Object, "fromHook", "metadata", "labels", "first")
		},
	}))
	s.apply()

	shows(t, s.plan(hasChanges, "-out=saved", "-var=v=2").Output, "drops metadata.labels.first")
	faults.Store(1000)
	shows(t, s.expect(s.Wrapped, fails, "apply", "saved").Output, `nothing\s+was\s+written.*status\s+500`)
	s.live("configmap/app", ".data.release", "1")

	faults.Store(0)
	s.plan(hasChanges, "-out=saved", "-var=v=2")
	faults.Store(1)
	s.expect(s.Wrapped, succeeds, "apply", "saved")
	s.live("configmap/app", ".metadata.labels", `{"injected":"fromHook","team":"web"}`)
}
