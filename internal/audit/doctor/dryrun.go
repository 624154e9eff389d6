package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/hooktrail/hooktrail/internal/audit/cluster"
	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/trail"
	"github.com/hooktrail/hooktrail/record"
)

const (
	doctorName      = "hooktrail-doctor"
	chooseNamespace = "Pass -n with a namespace in which you may create and patch ConfigMaps."
)

func (d *doctor) sample() (cluster.Ref, error) {
	kind, err := d.client.KindOf("v1", "ConfigMap")
	return d.client.Ref(kind, "", doctorName+"-"+rand.String(8)), err
}

// checkReachable has both hooks sign a dry run, which tests the path that real writes take. It reports whether the record hook did.
func (d *doctor) checkReachable(ctx context.Context) bool {
	d.check = "reachable"
	ref, err := d.sample()
	var stops []trail.Stop
	if err == nil {
		_, stops, err = d.client.Follow(ctx, ref, map[string]any{}, rand.String(16))
	}
	switch {
	case errors.Is(err, cluster.ErrNoRecorder):
		d.find(Failed, d.howToReach(), "The record hook did not answer a dry run in namespace %s.", ref.Namespace)
	case denial.By(err) != "":
		d.find(Failed, "If the check of validators names it too, follow that. Otherwise pass another namespace with -n.", "The dry run was not possible: %v", err)
	case err != nil:
		d.find(Failed, chooseNamespace, "The dry run was not possible: %v", err)
	case !slices.ContainsFunc(stops, func(s trail.Stop) bool { return s.Hook == trail.Snapshot }):
		d.find(Failed, d.howToReach(), "The snapshot hook did not answer a dry run in namespace %s.", ref.Namespace)
	}
	d.otherwiseOK("Both hooks answered a dry run in namespace %s.", ref.Namespace)
	return err == nil
}

func (d *doctor) howToReach() string {
	remedy := "If the recorder leaves this namespace out, pass another with -n. Otherwise check that it is running"
	if d.Record != nil {
		if service := d.Record.Webhooks[0].ClientConfig.Service; service != nil {
			remedy += fmt.Sprintf(" (`kubectl get pods,endpointslices -n %s`)", service.Namespace)
		}
	}
	return remedy + ", that its certificate matches the CA bundle, and that no firewall or NetworkPolicy keeps the API server from it."
}

// checkRecording reports whether a dry run comes back with a record.
func (d *doctor) checkRecording(ctx context.Context) bool {
	d.check = "recording"
	if d.ObserveOnly() {
		d.find(Warning, "Turn observeOnly off in the chart's values once you want plans filtered.", "The recorder only observes, and writes no records.")
		return false
	}
	ref, err := d.sample()
	var admitted map[string]any
	if err == nil {
		// Under a manager that its policy does not list, the recorder writes a record even if nothing was injected.
		admitted, err = d.client.DryRun(ctx, ref, map[string]any{}, doctorName, record.MarkRelay)
	}
	r, unreadable := d.client.RecordOf(admitted)
	switch {
	case err != nil:
		d.find(Failed, chooseNamespace, "The dry run was not possible: %v", err)
	case unreadable != nil:
		d.find(Failed, "Upgrade this program to the recorder's release.", "The dry run's record cannot be read: %v", unreadable)
	case r.Version == 0:
		d.find(Failed, "Read the recorder's log, and check that it is not set to observe only.", "A dry run came back without a record.")
	case r.Version < record.Version:
		d.find(Failed, "Upgrade the recorder, and then run `hooktrail adopt --all -A`.", "The recorder is too old to sign its records, so they hide nothing by themselves.")
	case record.Verify(record.Text(admitted), d.client.PublicKeys()) != nil:
		d.find(Failed, "Check that you may get the ValidatingWebhookConfiguration "+record.KeyHolder+", and that its caBundle is the certificate in the recorder's --signing-dir.",
			"The dry run's record cannot be verified, so records hide nothing by themselves.")
	}
	d.otherwiseOK("A dry run came back with a signed record.")
	return r.Version != 0
}
