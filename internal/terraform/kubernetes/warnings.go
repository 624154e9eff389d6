package kubernetes

import (
	"fmt"
	"slices"

	"github.com/zclconf/go-cty/cty"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/hooktrail/hooktrail/internal/controllers"
	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/internal/terraform/summary"
	"github.com/hooktrail/hooktrail/record"
)

// Warnings name paths, and never values. Each summary names its object, because
// Terraform shows only one of the warnings that share a summary.

func (t *target) title() string {
	if t.resource.IsPartial {
		return t.object.subject.String() + " (" + t.typeName + ")"
	}
	return t.object.subject.String()
}

// warnOfRecord says on a refresh what is wrong with the object's record.
func (c *call) warnOfRecord(e injection.Explanation) {
	subject, status := record.SubjectOf(e.Live).String(), e.Record
	if status.Unreadable != nil {
		c.warn("hooktrail hides nothing by the record of "+subject, fmt.Sprintf("Its annotation %s cannot be read: %v. Upgrade hooktrail, or remove the record with `hooktrail forget`.", record.Annotation, status.Unreadable))
	}
	if status.Omitted > 0 && e.Memory.Written == "" {
		c.warn("The record of "+subject+" is incomplete",
			fmt.Sprintf("The object has no room for %d of its entries, so those injected fields may show as differences. An apply through hooktrail keeps them in state.", status.Omitted))
	}
	if !e.NeedsVerifiedRecord() || !c.filter.isFirstTime("unverified record") {
		return
	}
	cause, cure := "has no signature by the recorder's present key", "If the recorder made it, `hooktrail adopt --all -A` signs it again."
	if status.Version == 1 {
		cause, cure = "has version 1, which has no signature", "Upgrade the recorder, and then run `hooktrail adopt --all -A` to upgrade the records."
	} else if len(e.Resource.Cluster.PublicKeys()) == 0 {
		cause, cure = "cannot be verified", "You need the right to get the ValidatingWebhookConfiguration "+record.KeyHolder+", which the chart installs."
	}
	c.warn("hooktrail cannot verify the record of "+subject, fmt.Sprintf(
		"The record %s. Anybody who may edit the object could have written it, so it hides only what state or a dry run confirms. "+
			"Other objects may have such records too. %s", cause, cure))
}

func (p *planning) warnOfRevisions(revisions []update.Revision) {
	if len(revisions) == 0 {
		return
	}
	p.foundRevisions(revisions)
	lines, restarts := make([]string, len(revisions)), ""
	for i, r := range revisions {
		switch lines[i] = summary.UpdateVerbs[r.Op] + " " + r.Path.String(); {
		case r.OldImage != "" && r.NewImage != "":
			lines[i] += fmt.Sprintf(" from %q to %q", r.OldImage, r.NewImage)
		case r.OldImage != "" || r.NewImage != "":
			lines[i] += fmt.Sprintf(" with the image %q", r.OldImage+r.NewImage)
		}
		if jsondiff.HasPrefix(r.Path, record.FieldPath("spec", "template")) && rollsOut(p.live) {
			restarts = "\n\nThat changes the pod template, so the pods will restart."
		}
	}
	p.warn("This update changes what is injected into "+p.title(), "Webhooks act on every update. Beyond what the plan shows, this one:"+summary.List(lines)+restarts)
}

// rollsOut reports whether a change to the object's pod template replaces its pods.
func rollsOut(object map[string]any) bool {
	subject := record.SubjectOf(object)
	isHeld := jsondiff.At(object, record.FieldPath("spec", "paused")) == true || jsondiff.At(object, record.FieldPath("spec", "updateStrategy", "type")) == "OnDelete"
	return subject.Group() == "apps" && slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet"}, subject.Kind) && !isHeld
}

func (t *target) warnOfDrift(drifts []injection.Drift) {
	if len(drifts) == 0 {
		return
	}
	detail := "These fields were changed outside Terraform, and not by admission. Apply to undo that, or put them into the configuration:" + summary.List(t.foundDrift(drifts))
	var byAutoscaler, byOtherController bool
	for _, d := range drifts {
		if slices.ContainsFunc(d.Managers, func(manager string) bool { return !ownership.IsHandTool(manager) }) {
			isCount := d.Path.String() == "spec.replicas"
			byAutoscaler, byOtherController = byAutoscaler || isCount, byOtherController || !isCount
		}
	}
	if byAutoscaler {
		detail += "\n\nIf an autoscaler sets the count, install the recorder with policy.autoscalers=true."
	}
	if byOtherController {
		detail += "\n\nIf that field manager is a controller whose changes should stay, install the recorder and give it a rule under policy.extraControllers." + t.ruleCaveat()
	}
	t.warn(t.title()+" has drifted", detail)
}

// warnOfDriftSince reports what a refresh has found, in a run that has no plan to do so. ObjectOf gives the JSON of a state.
func (t *target) warnOfDriftSince(e injection.Explanation, prior cty.Value, objectOf func(state cty.Value) map[string]any) error {
	if !t.filter.options.RefreshOnly {
		return nil
	}
	refreshed, err := t.state()
	if err != nil || refreshed.IsNull() {
		return err
	}
	before := objectOf(prior)
	t.warnOfDrift(e.Drifts(before, jsondiff.Diff(e.Schema, before, objectOf(refreshed)).Changes))
	return nil
}

// ruleCaveat says what a rule needs in order to reach the resource.
func (t *target) ruleCaveat() string {
	switch {
	case t.object.subject.Group() == controllers.AdmissionGroup && t.resource.IsPartial:
		return " No rule reaches this resource, though: manage the whole object instead."
	case t.object.subject.Group() == controllers.AdmissionGroup:
		return " No webhook sees this kind, so the rule needs fieldManagers and paths, and you need the right to get " + controllers.PolicyHolder + "."
	case t.object.subject.Namespace == metav1.NamespaceSystem:
		return " No rule reaches kube-system while it is among the chart's webhook.excludedNamespaces."
	case t.resource.IsPartial:
		return " The rule needs paths, and a field_manager that you have chosen must be among policy.managers."
	}
	return ""
}

func (p *planning) warnOfUnshownEdits(edits []injection.Drift) {
	if len(edits) > 0 {
		p.warn("The plan leaves out edits to "+p.title(),
			"By default, computed_fields leaves a manifest's labels and annotations to the cluster. Set computed_fields = [] to see these:"+summary.List(p.foundDrift(edits)))
	}
}

func (t *target) warnOfUnanswered(cause error) {
	t.warn("Admission could not be asked about "+t.title(),
		"Injections that nothing else explains show as differences, and the plan cannot say which others an update would change. The dry run's cause: "+
			denial.OneLine(cause)+"\n\n"+adviceToAccept)
}

// warnOfSlowAdmission is for a package, whose standard error Terraform does not show.
func (c *call) warnOfSlowAdmission() {
	if !c.filter.options.InPackage {
		return
	}
	if proxy, err := c.provider.APIProxy(); err == nil && proxy.Slowness() != "" && c.filter.isFirstTime("slow admission") {
		c.warn("Admission is slow", proxy.Slowness())
	}
}
