package recorder_test

import (
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/recorder"
)

func TestOnlyAManifestsApplyIsLeftWithoutARecord(t *testing.T) {
	policy := recorder.DefaultPolicy()
	policy.Managers = append(policy.Managers, "platform-team", "kubectl", "pulumi-*", "Terraform-*")
	annotating := strings.Replace(deployment, "f:metadata: {", "f:metadata: {f:annotations: {f:a: {}}, ", 1)
	for manager, isRecorded := range map[string]bool{
		"Terraform": false, "platform-team": false, "Terraform-mine": false,
		"kubectl": true, "pulumi-1a2b": true, "terraform-provider-helm_v4.0.0_x5": true,
	} {
		submitted := patched(t, nil, strings.Replace(annotating, "manager: Terraform", "manager: "+manager, 1), "{metadata: {annotations: {a: b}}}")
		stored, _ := write(t, policy, recorder.Write{FieldManager: manager}, nil, submitted, patched(t, submitted, injectLabel))
		if got := summary(t, stored) == labelEntry; got != isRecorded {
			t.Errorf("recorded under %s: %t", manager, got)
		}
	}
}

func TestARecordOfAnotherObjectStaysWhereSomebodySentIt(t *testing.T) {
	copyOf := func(subject record.Subject) string {
		text, _ := record.Encode(record.Record{Object: subject, Manager: "theirs"})
		return text
	}
	otherGroup := copyOf(record.Subject{APIVersion: "example.com/v1", Kind: "Deployment", Namespace: "shop", Name: "app"})
	otherName := copyOf(record.Subject{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "app-x7k2p"})
	sending := strings.Replace(deployment, "f:metadata: {", "f:metadata: {f:annotations: {f:"+record.Annotation+": {}}, ", 1)
	for name, test := range map[string]struct {
		writer       recorder.Write
		object, text string
		patch        string
		stays        bool
	}{
		"configured":                 {plainApply, sending, otherName, "{}", true},
		"of a namesake in a group":   {controller, deployment, otherGroup, "{metadata: {managedFields: null}}", true},
		"restored with a backup":     {relay, deployment, otherName, "{}", false},
		"about a name to be created": {person, deployment, otherName, "{metadata: {name: null, generateName: app-, managedFields: null}}", false},
	} {
		submitted := annotated(patched(t, nil, test.object, test.patch), test.text)
		if got := record.Text(store(t, test.writer, nil, submitted, submitted)); (got == test.text) != test.stays {
			t.Errorf("%s: the annotation is %q", name, got)
		}
	}
}

func TestNoDefaultRuleHasAWildcardUser(t *testing.T) {
	for _, rule := range recorder.DefaultPolicy().Controllers {
		if strings.Contains(strings.Join(rule.Users, " "), "*") {
			t.Errorf("%s trusts %q", rule.Name, rule.Users)
		}
	}
}
