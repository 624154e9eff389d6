package update_test

import (
	"context"
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/internal/injection"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/apitypes"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/record"
)

// family is a family of resource types.
type family string

const (
	typed    family = "typed"
	manifest family = "manifest"
	partial  family = "partial"
)

// terraform drives the core as the adapters do, for one resource.
type terraform struct {
	*cluster
	family        family
	config, state map[string]any
	// applied is the configuration of the last apply that succeeded, and result what that stored.
	applied, result map[string]any
	memory          injection.Memory
	// explained is what the last plan's dry runs found.
	explained    injection.Pair
	hiddenInPlan []injection.Place

	noDryRuns, readmit, force bool
}

func newTerraform(f family, k kind) *terraform {
	tf := &terraform{family: f, cluster: &cluster{kind: k, manager: ownership.ApplyManager, mark: record.MarkRelay, isRecorded: true}}
	tf.config = tf.wrap(nil).Object
	tf.config["metadata"] = map[string]any{"name": "app", "namespace": "shop"}
	switch {
	case f == partial:
		tf.mark, tf.stored = "", clone(tf.config)
		tf.editAs("owner", "owner", containers.defaults("app", "own1"))
	case k.Kind != "Secret":
		containers.put(tf.config, "app", "own1")
	}
	if f == typed {
		tf.manager = ownership.TypedManager
	}
	return tf
}

// unseen are the fields that the typed view has no attribute for, or that no plan minds.
var unseen = []string{"hostUsers", "imagePullPolicy", "annotations", "managedFields", "resourceVersion", "uid"}

// shown returns a tree as state would hold it.
func shown(value any) any {
	switch v := value.(type) {
	case map[string]any:
		object := map[string]any{}
		for name, child := range v {
			if child = shown(child); child != nil && text(child) != "{}" && !slices.Contains(unseen, name) {
				object[name] = child
			}
		}
		return object
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = shown(element)
		}
		return list
	}
	return value
}

func view(object map[string]any) map[string]any {
	result, _ := shown(object).(map[string]any)
	return result
}

// read is the provider's reading of the object. A partial resource reads only its own keys.
func (tf *terraform) read() map[string]any {
	if tf.family != partial {
		return view(tf.stored)
	}
	object := view(tf.applied)
	for key := range labels.items(object) {
		labels.put(object, key, labels.items(tf.stored)[key])
	}
	return object
}

// resource has a memory that has been through state.
func (tf *terraform) resource() injection.Resource {
	r := injection.Resource{
		Manager: tf.manager, Memory: decoded[injection.Memory](text(tf.memory)), Explained: tf.explained,
		Applied: apitypes.AsStored(tf.applied), Configured: tf.config, Cluster: lookups{}, IsPartial: tf.family == partial,
	}
	if tf.family == typed {
		r.Applied, r.MayBeUnapplied = tf.state, tf.memory.Written == ""
	}
	return r
}

// compared is the state that a plan compares. A manifest's plan ignores what it leaves unset. That is
// modelled only without dry runs, when nothing can explain an injection that no recorder saw.
func (tf *terraform) compared() map[string]any {
	if tf.family != manifest || !tf.noDryRuns {
		return tf.state
	}
	state := clone(tf.state)
	for _, s := range tf.sites {
		if valueAt(tf.config, s.path) == nil && valueAt(state, s.path) != nil {
			setAt(state, s.path, nil)
		}
	}
	return view(state)
}

// plan refreshes, and reports whether there is a change.
func (tf *terraform) plan() bool {
	tf.explained = injection.Pair{}
	e, wanted, asked := tf.resource().Explain(tf.stored), view(tf.config), tf.applied
	visible, hidden := injection.Hide(e.All, tf.read(), e.Resource.Applied, tf.state)
	tf.memory, tf.hiddenInPlan = e.Memory, e.PlacesOf(hidden)
	if tf.family == typed {
		var leftovers []injection.Place
		visible, leftovers = e.LeftoversIn(visible).Hide(e.Schema, visible, wanted, wanted)
		asked, tf.hiddenInPlan = tf.config, append(tf.hiddenInPlan, leftovers...)
	}
	tf.state = view(visible)
	isChanged := func() bool {
		return !jsondiff.Equal(tf.compared(), wanted) || tf.family == manifest && !jsondiff.Equal(tf.applied, tf.config)
	}
	if e = tf.resource().Explain(tf.stored); isChanged() && tf.family != partial && !tf.noDryRuns && e.MayHaveUnexplained() {
		differences := e.DifferencesFrom(asked)
		_, _ = differences.AskAdmission(context.Background(), tf.cluster)
		tf.explained = differences.Settled()
		e = tf.resource().Explain(tf.stored)
		visible, hidden = injection.Hide(e.Asked, tf.state, view(asked), view(asked))
		tf.state, tf.hiddenInPlan = view(visible), append(tf.hiddenInPlan, e.PlacesOf(hidden)...)
	}
	return isChanged()
}

func (tf *terraform) update(patch func(map[string]any) (map[string]any, error)) update.Update {
	u := update.Update{Resource: tf.resource(), NoDryRuns: tf.noDryRuns, Readmit: tf.readmit}
	u.Writer = update.ApplyWriter{Body: tf.config, Force: tf.force, Compares: func(record.Path) bool { return tf.family == manifest && !tf.noDryRuns }}
	if tf.family == typed {
		u.Writer = update.PatchWriter{Planned: func() (map[string]any, error) { return tf.config, nil }, Patch: patch}
	}
	return u
}

// patch is the provider's: it replaces a spec that has changed, and edits labels and data one by one.
func (tf *terraform) patch(object map[string]any) (map[string]any, error) {
	object = clone(object)
	if !jsondiff.Equal(tf.state["spec"], view(tf.config)["spec"]) {
		object["spec"] = clone(tf.config)["spec"]
	}
	for _, s := range []site{labels, data} {
		had, wanted := s.items(tf.state), s.items(tf.config)
		if len(had) == 0 && len(wanted) > 0 {
			setAt(object, s.path, nil)
		}
		for _, key := range slices.Concat(slices.Collect(maps.Keys(had)), slices.Collect(maps.Keys(wanted))) {
			if had[key] != wanted[key] {
				s.put(object, key, wanted[key])
			}
		}
	}
	return object, nil
}

func (tf *terraform) create() (err error) {
	var result map[string]any
	switch tf.family {
	case partial:
		return tf.apply()
	case typed:
		result, err = tf.Update(context.Background(), nil, tf.config)
	case manifest:
		result, err = tf.Apply(context.Background(), tf.config, update.ApplyOptions{})
	}
	if err == nil {
		tf.keep(result, tf.resource().Remember(tf.config, result, nil))
	}
	return err
}

func (tf *terraform) keep(result map[string]any, memory injection.Memory) {
	tf.memory, tf.result, tf.state, tf.applied, tf.hiddenInPlan = memory, result, view(tf.config), clone(tf.config), nil
}

// apply makes the update that was planned.
func (tf *terraform) apply() error {
	u := tf.update(tf.patch)
	if tf.family != partial {
		u.HiddenInPlan = tf.hiddenInPlan
	}
	result, memory, err := u.Send(context.Background(), tf.cluster)
	if err == nil {
		tf.keep(result, memory)
	}
	return err
}

// forgetAll leaves what plain Terraform would have.
func (tf *terraform) forgetAll() { tf.memory, tf.state = injection.Memory{}, tf.read() }
