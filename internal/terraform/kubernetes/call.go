package kubernetes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/terraform/apiproxy"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/partial"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/internal/terraform/plugin/wire"
	"github.com/hooktrail/hooktrail/record"
)

// call is an exchange within a run. Its methods are the steps that all families of resources share.
type call struct {
	*exchange
	filter *Filter
	// noProxy says why the provider has no API proxy, once a step has asked for it.
	noProxy error
	// unfilteredBecause says why Terraform sees the resource as the provider reports it.
	unfilteredBecause string
	// planning is set once a plan has reached its object.
	planning *planning
}

// reach returns the way to an object, or nil if the provider has no API proxy. It lets the resource look things up there.
func (c *call) reach(subject record.Subject, r *injection.Resource) (*object, error) {
	proxy, err := c.provider.APIProxy()
	if err != nil {
		return nil, c.withoutProxy(err)
	}
	ref, err := proxy.Locate(c.ctx, subject)
	if err != nil {
		return nil, err
	}
	o := &object{proxy: proxy, ref: ref, subject: subject, manager: r.Manager}
	// The object of a partial resource, and so its record, are somebody else's.
	if r.Cluster = c.lookups(o); !r.IsPartial {
		o.mark, o.replaces = record.MarkRelay, c.typeName != manifestType && slices.Contains(replacedWhole, subject.Kind)
	}
	return o, nil
}

func (c *call) lookups(o *object) apiproxy.Lookups { return o.proxy.Lookups(c.ctx, o.ref) }

// withoutProxy leaves the resource to the provider. It returns an error for an update whose
// plan was made from a state with hidden fields, which the provider alone would apply wrongly.
func (c *call) withoutProxy(cause error) error {
	c.noProxy = cause
	if c.isUpdate() && len(c.note().Hidden) > 0 {
		return fmt.Errorf("its plan hid fields, and now %w. Plan again, with a refresh", cause)
	}
	c.unfilteredBecause = cause.Error()
	if (c.method == wire.Read || c.isUpdate()) && c.filter.isFirstTime(cause.Error()) {
		c.warn("hooktrail cannot follow this provider to its cluster", fmt.Sprintf(
			"Its resources behave as under plain Terraform: injections show as differences, and an update may remove them. The cause: %v.", cause))
	}
	return nil
}

// conclude notes what later phases must know of the answer, whichever family has given it.
func (c *call) conclude() error {
	if c.planning != nil && c.errors() == "" {
		c.planning.reviseAccepted()
	}
	c.warnOfSlowAdmission()
	switch {
	case c.errors() != "":
	case c.method == wire.Read && c.noProxy != nil:
		n := noteIn(c.response.Get(wire.ReadNewPrivate))
		n.RefreshedWithoutProxy, n.Hidden = true, nil
		return c.keepNote(n)
	case c.method == wire.Plan && !c.isNull(wire.PlanPriorState) && !c.isNull(wire.PlanProposedState) && !c.plansNoChange():
		return c.noteHiddenInPlan()
	}
	return nil
}

// noteHiddenInPlan keeps [Filter.PlanNeedsRelay] true to the plan in the response.
func (c *call) noteHiddenInPlan() error {
	// A manifest lists the paths that would force a replacement whether they have changed or not.
	n := noteIn(c.response.Get(wire.PlanPlannedPrivate))
	if !n.hidesFields() || c.typeName != manifestType && c.plansReplacement() {
		return nil
	}
	prior, priorErr := c.request.Value(wire.PlanPriorState, c.schema.Type)
	planned, plannedErr := c.state()
	if priorErr != nil || plannedErr != nil || !planned.RawEquals(prior) {
		c.filter.needsRelay.Store(true)
	}
	return cmp.Or(priorErr, plannedErr)
}

// ignoringNotServed leaves it to the provider to say that the cluster lacks a kind.
func ignoringNotServed(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

// forwardWatching forwards a request, and returns the object as the provider last read it, or nil.
func (c *call) forwardWatching(o *object, request wire.Message) (map[string]any, error) {
	watch := o.proxy.Watch(o.ref)
	defer watch.Close()
	err := c.forward(request)
	return watch.Last(), err
}

// write is what became of the provider's write.
type write struct {
	// live is the latest version of the object, or nil if nothing is known to have been stored.
	live   map[string]any
	memory injection.Memory
}

// forwardWriting forwards an apply, and has send make the provider's write in its place, if there is an API proxy.
func (c *call) forwardWriting(o *object, request wire.Message,
	send func(context.Context, apiproxy.Request) (map[string]any, injection.Memory, error),
) (write, error) {
	if o == nil {
		return write{}, c.forward(request)
	}
	var w write
	var forgotten error
	release, err := o.proxy.Intercept(c.ctx, o.ref, func(ctx context.Context, r apiproxy.Request) (_ map[string]any, err error) {
		o.follow(r)
		if w.live, w.memory, err = send(ctx, r); errors.Is(err, update.ErrForgotten) {
			forgotten, err = err, nil
		}
		return w.live, err
	})
	if err != nil {
		return write{}, err
	}
	defer release()
	read, err := c.forwardWatching(o, request)
	if release(); w.live != nil && read != nil && !isOlder(read, w.live) {
		w.live = read
	}
	if forgotten != nil {
		c.warn("hooktrail does not know what was injected into "+o.subject.String(),
			fmt.Sprintf("The write is stored, but its injections may show as differences. Please report this as a bug: %v.", forgotten))
	}
	c.warnOfRefusedRecord(o)
	return w, err
}

// mode is the run's. A saved plan is applied in the mode in which it was made, which its refresh has noted.
func (c *call) mode(n note) Mode {
	mode := c.filter.options.Mode
	if c.filter.options.SavedPlan != nil || c.filter.options.InPackage {
		mode = Mode{NoDryRuns: mode.NoDryRuns || n.NoDryRuns, Readmit: mode.Readmit || n.Readmit}
	}
	return mode
}

// refreshed returns the note with what a refresh tells the plan, also when Terraform repeats that in another process.
func (c *call) refreshed(n note, o *object) note {
	n.Mode, n.RefreshedWithoutProxy = c.filter.options.Mode, n.RefreshedWithoutProxy && o == nil
	n.ReadOnly = c.filter.options.InPackage && o != nil && n.Written == "" && !n.NoDryRuns && c.lookups(o).IsReadOnly()
	return n
}

// update returns the part of an update that is the same for every family.
func (c *call) update(o *object, r injection.Resource, n note) update.Update {
	mode := c.mode(n)
	r.Explained = n.Explained
	u := update.Update{Resource: r, Ignored: n.Ignored, NoDryRuns: mode.NoDryRuns, Readmit: mode.Readmit}
	if c.method == wire.Apply && !c.filter.options.SavedPlan.isPlain() {
		u.HiddenInPlan = n.Hidden
	}
	if c.method == wire.Apply && o != nil {
		planned, _ := c.filter.planned.LoadAndDelete(c.plannedKey(o, r))
		confirmations, _ := c.filter.confirmations.LoadOrStore(o.proxy.Cluster(), &update.Confirmations{})
		u.Planned, _ = planned.(*update.Planned)
		u.Confirmations, _ = confirmations.(*update.Confirmations)
	}
	return u
}

// plannedKey names a resource in both its plan and its apply, which have different API proxies.
func (c *call) plannedKey(o *object, r injection.Resource) [4]string {
	return [4]string{o.proxy.Cluster(), c.typeName, r.Manager, o.subject.APIVersion + " " + o.subject.String()}
}

// refresh is what a read leaves for the plan that follows it, which would otherwise read again.
type refresh struct {
	live map[string]any
	// earlier returns the object as state had it before. It may be nil.
	earlier func() map[string]any
}

// refreshes holds each refresh until its plan takes it.
type refreshes struct{ byResource sync.Map }

type refreshKey struct {
	proxy    *apiproxy.Proxy
	ref      apiproxy.Ref
	typeName string
}

func (c *call) leaveRefresh(o *object, r refresh) {
	c.filter.refreshes.byResource.Store(refreshKey{o.proxy, o.ref, c.typeName}, r)
}

// takeRefresh returns the zero value if the resource was not refreshed.
func (c *call) takeRefresh(o *object) refresh {
	key := refreshKey{o.proxy, o.ref, c.typeName}
	stored, _ := c.filter.refreshes.byResource.Load(key)
	// Several partial resources of one type may share an object.
	if _, isPartial := partial.Types[c.typeName]; !isPartial {
		c.filter.refreshes.byResource.Delete(key)
	}
	r, _ := stored.(refresh)
	return r
}
