package doctor

import (
	registrationv1 "k8s.io/api/admissionregistration/v1"

	"github.com/hooktrail/hooktrail/internal/audit/installation"
)

const reinstall = "Run `helm upgrade` with the hooktrail chart to restore it."

// checkRegistration reports whether both configurations exist.
func (d *doctor) checkRegistration() bool {
	switch {
	case d.Snapshot == nil && d.Record == nil:
		d.find(Failed, "Install the hooktrail chart.", "The recorder is not installed.")
		return false
	case d.Snapshot == nil:
		d.find(Failed, reinstall, "The snapshot hook's configuration is missing.")
		return false
	case d.Record == nil:
		d.find(Failed, reinstall, "The record hook's configuration is missing.")
		return false
	}
	d.checkPolicies(d.Snapshot, registrationv1.NeverReinvocationPolicy)
	d.checkPolicies(d.Record, registrationv1.IfNeededReinvocationPolicy)
	if len(d.Probes) > 0 {
		d.find(Warning, "Unless a trace is running: kubectl delete mutatingwebhookconfigurations -l "+installation.HookLabel+"=probe",
			"A `--trace` has left probes, such as %s. They match no write.", d.Probes[0].Name)
	}
	d.otherwiseOK("%s and %s are registered, and fail open.", d.Snapshot.Name, d.Record.Name)
	return true
}

func (d *doctor) checkPolicies(c *installation.Configuration, reinvocation registrationv1.ReinvocationPolicyType) {
	for _, w := range c.Webhooks {
		if w.FailurePolicy == nil || *w.FailurePolicy != registrationv1.Ignore {
			d.find(Failed, reinstall, "%s fails closed, so an outage of the recorder would block writes.", c.Name)
		}
		if w.ReinvocationPolicy == nil || *w.ReinvocationPolicy != reinvocation {
			d.find(Failed, reinstall, "%s must have reinvocationPolicy %s, or changes in the second round are missed.", c.Name, reinvocation)
		}
	}
}

func (d *doctor) checkOrder() {
	d.check = "order"
	for _, other := range d.Others {
		switch {
		case other.Name < d.Snapshot.Name:
			d.find(Failed, "Rename one of the two, so that hooktrail's sorts first.",
				"%s runs before %s, so its rewrites and removals are not recorded.", other.Name, d.Snapshot.Name)
		case other.Name > d.Record.Name:
			d.find(Failed, "Rename one of the two, so that hooktrail's sorts last.",
				"%s runs after %s, so its changes may not be recorded.", other.Name, d.Record.Name)
		}
	}
	d.otherwiseOK("The hooks are first and last, with %d between them.", len(d.Others))
}
