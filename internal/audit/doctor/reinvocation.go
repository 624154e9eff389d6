package doctor

import (
	"context"
	"slices"
	"strings"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/hooktrail/hooktrail/internal/audit"
	"github.com/hooktrail/hooktrail/internal/audit/installation"
	"github.com/hooktrail/hooktrail/internal/kube/schema"
	"github.com/hooktrail/hooktrail/internal/trail"
)

// checkReinvocation finds the webhooks and policies whose second call changes the result. A dry
// run's trail has the object as the record hook saw it in each round, and then without repeats.
func (d *doctor) checkReinvocation(ctx context.Context, trials []trial) {
	d.check = "reinvocation"
	const remedy = "Have it look before it changes something, or set its reinvocationPolicy to Never. `hooktrail preview --trace` tells several apart."
	policies := installation.ReinvokedPolicies(ctx, d.client)
	reported, tried := map[string]bool{}, 0
	for _, t := range trials {
		admitted, stops, err := d.client.Follow(ctx, t.ref, t.object, rand.String(16))
		suspects := strings.Join(d.reinvoked(ctx, t, stops, policies), " or ")
		stops = slices.DeleteFunc(stops, func(s trail.Stop) bool { return s.Hook != trail.Record })
		if err == nil {
			tried++
		}
		if suspects == "" || reported[suspects] {
			continue
		}
		if apierrors.HasStatusCause(err, metav1.CauseType(field.ErrorTypeDuplicate)) {
			reported[suspects] = true
			d.find(Warning, remedy, "On %s, %s adds an element twice, and the write is refused.", t, suspects)
		}
		if len(stops) < 2 {
			continue
		}
		if changes := audit.Changes(schema.Of(admitted), stops[0].Object, stops[1].Object); len(changes) > 0 {
			result := "The recorder takes the repeat out."
			if left := audit.Changes(schema.Of(admitted), stops[0].Object, stops[len(stops)-1].Object); len(left) > 0 {
				changes, result = left, "That stays, and the recorder's patch may be what causes the call."
			}
			reported[suspects] = true
			d.find(Warning, remedy, "On %s, a second call of %s changes %s. %s", t, suspects, changes[0].Path, result)
		}
	}
	if tried == 0 && len(reported) == 0 {
		d.find(Warning, chooseNamespace, "Not checked: no dry run was possible.")
	}
	d.otherwiseOK("A second round of admission changed nothing in %d dry runs.", tried)
}

// reinvoked names the webhooks and policies that may be called twice for a write.
func (d *doctor) reinvoked(ctx context.Context, t trial, stops []trail.Stop, policies []installation.Policy) []string {
	operation := registrationv1.Create
	if t.exists {
		operation = registrationv1.Update
	}
	var names []string
	isReinvoked := func(w registrationv1.MutatingWebhook) bool {
		return w.ReinvocationPolicy != nil && *w.ReinvocationPolicy == registrationv1.IfNeededReinvocationPolicy
	}
	for _, w := range d.Candidates(ctx, d.client, t.ref, operation, installation.LabelsOf(stops), isReinvoked) {
		names = append(names, "webhook "+w.Name+" ("+w.Configuration+")")
	}
	for _, policy := range policies {
		if installation.Covers(registrationv1.MutatingWebhook{Rules: policy.Rules}, t.ref.Kind, operation) {
			names = append(names, "policy "+policy.Name)
		}
	}
	return names
}
