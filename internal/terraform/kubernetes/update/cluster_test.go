package update_test

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/terraform/kubernetes/update"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/recorder"
)

// cluster stores one object, and has the real recorder.
type cluster struct {
	kind
	stored map[string]any
	// manager and mark are Terraform's.
	manager  string
	mark     record.Mark
	webhooks []webhook
	// validate, if set, may refuse a write or a dry run. Old is nil on creation.
	validate func(old, object map[string]any) error
	// fail, if set, is asked before each real write of Terraform's.
	fail       func() error
	isRecorded bool

	version, dryRuns, writes int
}

type webhook struct {
	onlyOnCreation bool
	edit           func(object map[string]any)
}

// ruleUser is a controller that may change tolerations.
const ruleUser = "pool-controller"

var (
	theRecorder, _ = recorder.New(recorder.Policy{
		Managers:    []string{ownership.ApplyManager, ownership.TypedManager},
		Controllers: []recorder.Rule{{Name: "pools", Users: []string{ruleUser}, Paths: []string{"**.tolerations"}}},
	})
	recorderKey = []byte("key")
)

func clone(object map[string]any) (copied map[string]any) {
	if err := kjson.Unmarshal([]byte(text(object)), &copied); err != nil {
		panic(err)
	}
	return copied
}

func text(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

func (k kind) wrap(object map[string]any) *unstructured.Unstructured {
	if object == nil {
		object = map[string]any{"apiVersion": k.GroupVersion().String(), "kind": k.Kind}
	}
	return &unstructured.Unstructured{Object: clone(object)}
}

func unwrap(object runtime.Object) map[string]any {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err != nil {
		panic(err)
	}
	return withoutNulls(fields)
}

func withoutNulls(object map[string]any) map[string]any {
	for name, value := range object {
		if nested, isObject := value.(map[string]any); isObject {
			withoutNulls(nested)
		} else if value == nil {
			delete(object, name)
		}
	}
	return object
}

func withDefaults(object map[string]any) map[string]any {
	object = clone(object)
	for _, container := range listAt(object, podSpec+"containers") {
		if fields, _ := container.(map[string]any); fields["imagePullPolicy"] == nil {
			fields["imagePullPolicy"] = "IfNotPresent"
		}
	}
	return object
}

// admit takes an object whose ownership is settled through admission, and stores it unless it is a dry run.
func (c *cluster) admit(old, object map[string]any, w recorder.Write, dryRun bool) (map[string]any, error) {
	if version := c.wrap(object).GetResourceVersion(); old != nil && version != "" && version != c.wrap(old).GetResourceVersion() {
		return nil, apierrors.NewConflict(schema.GroupResource{Resource: "deployments"}, "app", errors.New("it has changed"))
	}
	object = withDefaults(object)
	w.Old, w.Key, w.Snapshot, w.SubmittedRecord = old, recorderKey, recorder.Snapshot(object, recorderKey), new(record.Text(object))
	w.SigningKey, w.TrustedKeys = signingKey, lookups{}.PublicKeys()
	for _, hook := range c.webhooks {
		if old == nil || !hook.onlyOnCreation {
			hook.edit(object)
		}
	}
	w.Admitted = withDefaults(object)
	admitted := c.wrap(w.Admitted)
	if c.isRecorded {
		result, err := theRecorder.Record(w)
		if err != nil {
			return nil, err
		}
		annotations := map[string]string{record.Annotation: result.Annotation}
		if result.Annotation == "" {
			annotations = nil
		}
		admitted.SetAnnotations(annotations)
	}
	if c.validate != nil {
		if err := c.validate(old, admitted.Object); err != nil {
			return nil, err
		}
	}
	admitted.SetUID("uid")
	admitted.SetResourceVersion(strconv.Itoa(c.version + 1))
	if !dryRun {
		c.stored, c.version = clone(admitted.Object), c.version+1
	}
	return admitted.Object, nil
}

func (c *cluster) replace(old, object map[string]any, w recorder.Write, dryRun bool) (map[string]any, error) {
	return c.admit(old, unwrap(c.fieldManager.UpdateNoErrors(c.wrap(old), c.wrap(withDefaults(object)), w.FieldManager)), w, dryRun)
}

// editAs is another client's write.
func (c *cluster) editAs(user, manager string, edit func(object map[string]any)) {
	object := clone(c.stored)
	edit(object)
	if _, err := c.replace(c.stored, object, recorder.Write{User: user, FieldManager: manager}, false); err != nil {
		panic(err)
	}
}

func (c *cluster) byRelay(dryRun bool) (recorder.Write, error) {
	w := recorder.Write{User: "deployer", FieldManager: c.manager, Mark: c.mark}
	if dryRun {
		c.dryRuns++
		return w, nil
	}
	if c.fail != nil {
		if err := c.fail(); err != nil {
			return w, err
		}
	}
	c.writes++
	return w, nil
}

func (c *cluster) Get(context.Context) (map[string]any, error) { return clone(c.stored), nil }

func (c *cluster) Update(_ context.Context, _, object map[string]any) (map[string]any, error) {
	w, err := c.byRelay(false)
	if err != nil {
		return nil, err
	}
	return c.replace(c.stored, object, w, false)
}

func (c *cluster) DryRunUpdate(_ context.Context, _, object map[string]any) (map[string]any, error) {
	w, _ := c.byRelay(true)
	unguarded := c.wrap(object)
	unguarded.SetResourceVersion("")
	return c.replace(c.stored, unguarded.Object, w, true)
}

func (c *cluster) DryRunCreate(_ context.Context, object map[string]any) (map[string]any, error) {
	w, _ := c.byRelay(true)
	return c.replace(nil, object, w, true)
}

func (c *cluster) Apply(_ context.Context, object map[string]any, options update.ApplyOptions) (map[string]any, error) {
	w, err := c.byRelay(options.DryRun)
	if err != nil {
		return nil, err
	}
	merged, err := c.fieldManager.Apply(c.wrap(c.stored), c.wrap(object), c.manager, options.Force)
	if err != nil {
		return nil, err
	}
	return c.admit(c.stored, unwrap(merged), w, options.DryRun)
}
