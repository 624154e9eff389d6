package update_test

import (
	"context"
	"maps"
	"slices"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
)

// terraform drives the core as the adapters do, for one resource.
type terraform struct {
	*cluster
	style         update.Style
	config, state map[string]any
	// applied is the configuration of the last apply that succeeded.
	applied map[string]any
	memory  update.Memory
	// explained is what the last plan's dry runs found.
	explained    []record.Entry
	hiddenInPlan []record.Entry

	noDryRuns, readmit, force bool
}

func newTerraform(style update.Style) *terraform {
	tf := &terraform{style: style, cluster: &cluster{manager: ownership.ApplyManager, isRecorded: true}}
	if style == update.Typed {
		tf.manager = ownership.TypedManager
	}
	tf.config = map[string]any{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": map[string]any{"name": "app", "namespace": "shop"}}
	containers.put(tf.config, "app", "own1")
	return tf
}

// unseen are the fields that the typed view has no attribute for, or that no plan minds.
var unseen = []string{"hostUsers", "imagePullPolicy", "annotations", "managedFields", "resourceVersion", "uid"}

func sees(fieldNames []string) bool {
	return !slices.ContainsFunc(fieldNames, func(name string) bool { return slices.Contains(unseen, name) })
}

// shown returns a tree as state would hold it. A typed resource cannot tell false from nothing.
func (tf *terraform) shown(value any) any {
	switch v := value.(type) {
	case map[string]any:
		object := map[string]any{}
		for name, child := range v {
			isBlank := tf.style == update.Typed && child == false
			if child = tf.shown(child); !isBlank && child != nil && sees([]string{name}) {
				object[name] = child
			}
		}
		if len(object) == 0 {
			return nil
		}
		return object
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = tf.shown(element)
		}
		return list
	}
	return value
}

func (tf *terraform) view(object map[string]any) map[string]any {
	shown, _ := tf.shown(object).(map[string]any)
	return shown
}

func (tf *terraform) resource() update.Resource {
	return update.Resource{Style: tf.style, Manager: tf.manager, Memory: tf.memory, Configured: tf.config}
}

func (tf *terraform) hide(entries []record.Entry, shown, intent map[string]any) map[string]any {
	return update.Hide(entries, shown, overlay.Options{View: sees, Intent: intent, References: []map[string]any{intent}}).Visible
}

// compared is the state that a plan compares. A manifest's plan ignores what it leaves unset. That is
// modelled only without dry runs, when nothing can explain an injection that no recorder saw.
func (tf *terraform) compared() map[string]any {
	if tf.style != update.Manifest || !tf.noDryRuns {
		return tf.state
	}
	state := clone(tf.state)
	for _, s := range sites {
		if valueAt(tf.config, s.path) == nil && valueAt(state, s.path) != nil {
			setAt(state, s.path, nil)
		}
	}
	return tf.view(state)
}

// plan refreshes, and reports whether there is a change.
func (tf *terraform) plan() bool {
	entries, wanted := tf.resource().Evidence(tf.stored).Entries, tf.view(tf.config)
	intent, asked := tf.state, tf.config
	if tf.style == update.Manifest {
		intent, asked = tf.view(tf.applied), tf.applied
	}
	tf.state, tf.explained, tf.hiddenInPlan = tf.hide(entries, tf.view(tf.stored), intent), nil, entries
	if tf.style == update.Typed {
		tf.state = tf.hide(update.ForPlan(entries, tf.memory), tf.state, wanted)
	}
	isChanged := func() bool {
		return !jsondiff.Equal(tf.compared(), wanted) || tf.style == update.Manifest && !jsondiff.Equal(tf.applied, tf.config)
	}
	if isChanged() && !tf.noDryRuns && tf.resource().MayHaveUnexplained(tf.stored) {
		tf.explained = tf.resource().AskAdmission(context.Background(), tf.cluster, tf.stored, asked).Entries
		tf.state = tf.hide(tf.explained, tf.state, tf.view(asked))
	}
	return isChanged()
}

func (tf *terraform) update() update.Update {
	u := update.Update{Resource: tf.resource(), NoDryRuns: tf.noDryRuns, Readmit: tf.readmit, Body: tf.config, Force: tf.force}
	u.Memory = u.Memory.With(tf.explained)
	before := tf.state
	if tf.style == update.Manifest {
		before, u.Applied = tf.applied, tf.applied
	}
	u.Render = func() (_, _ map[string]any, _ error) { return before, tf.config, nil }
	return u
}

// patch is the provider's: it replaces a spec that has changed, and edits labels one by one.
func (tf *terraform) patch(object map[string]any) (map[string]any, error) {
	object = clone(object)
	if !jsondiff.Equal(tf.state["spec"], tf.view(tf.config)["spec"]) {
		object["spec"] = clone(tf.config)["spec"]
	}
	had, wanted := labels.items(tf.state), labels.items(tf.config)
	if len(had) == 0 && len(wanted) > 0 {
		setAt(object, labels.path, nil)
	}
	for _, key := range slices.Concat(slices.Collect(maps.Keys(had)), slices.Collect(maps.Keys(wanted))) {
		if had[key] != wanted[key] {
			labels.put(object, key, wanted[key])
		}
	}
	return object, nil
}

func (tf *terraform) create() (err error) {
	var result map[string]any
	if tf.style == update.Typed {
		result, err = tf.Update(context.Background(), nil, tf.config)
	} else {
		result, err = tf.Apply(context.Background(), tf.config, update.ApplyOptions{})
	}
	if err == nil {
		tf.memory, err = tf.resource().Remember(tf.config, result)
		tf.state, tf.applied = tf.view(tf.config), clone(tf.config)
	}
	return err
}

// apply makes the update that was planned.
func (tf *terraform) apply() error {
	u := tf.update()
	u.Patch, u.HiddenInPlan = tf.patch, tf.hiddenInPlan
	_, memory, err := u.Send(context.Background(), tf.cluster)
	if err == nil {
		tf.memory, tf.state, tf.applied = memory, tf.view(tf.config), clone(tf.config)
		tf.hiddenInPlan = nil
	}
	return err
}

// forgetAll leaves what plain Terraform would have.
func (tf *terraform) forgetAll() { tf.memory, tf.state = update.Memory{}, tf.view(tf.stored) }
