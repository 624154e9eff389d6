package probes

import (
	"testing"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"pgregory.net/rapid"
)

func TestAProbeSortsBetweenAnyTwoNames(t *testing.T) {
	names := rapid.StringMatching(`[0az]([0az-]{0,3}[0az])?(\.[0az])?`)
	rapid.Check(t, func(t *rapid.T) {
		pair := rapid.SliceOfNDistinct(names, 2, 2, rapid.ID).Draw(t, "names")
		low, high := min(pair[0], pair[1]), max(pair[0], pair[1])
		if name, found := nameBetween(low, high, "probe"); !found || name <= low || name >= high || validation.IsDNS1123Subdomain(name) != nil {
			t.Fatalf("got %q", name)
		}
	})
}

func TestAProbeCallsTheRecordersServiceAndFailsOpen(t *testing.T) {
	service := &registrationv1.ServiceReference{Namespace: "hooktrail", Name: "recorder", Path: new("/record")}
	probe := probeTemplate(registrationv1.MutatingWebhook{ClientConfig: registrationv1.WebhookClientConfig{Service: service}}, "token").Webhooks[0]
	if got := probe.ClientConfig.Service; got.Name != "recorder" || *got.Path != "/probe" || *probe.FailurePolicy != registrationv1.Ignore {
		t.Errorf("got %v", probe)
	}
}
