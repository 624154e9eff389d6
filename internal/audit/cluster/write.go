package cluster

import (
	"context"
	"encoding/json"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	registrationclient "k8s.io/client-go/kubernetes/typed/admissionregistration/v1"

	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/trail"
	"github.com/hooktrail/hooktrail/record"
)

// TerraformManager is the field manager under which kubernetes_manifest applies.
const TerraformManager = ownership.ApplyManager

// ErrNoRecorder means that a dry run did not pass the record hook.
var ErrNoRecorder = errors.New("the recorder did not answer: it is not installed, is down, or leaves this namespace out; `hooktrail doctor` says which")

// Configurations returns the client for mutating webhook configurations.
func (c *Client) Configurations() registrationclient.MutatingWebhookConfigurationInterface {
	return c.registration.MutatingWebhookConfigurations()
}

// DryRun returns what a marked server-side apply would store.
func (c *Client) DryRun(ctx context.Context, ref Ref, object map[string]any, manager string, mark record.Mark) (map[string]any, error) {
	sent := &unstructured.Unstructured{Object: runtime.DeepCopyJSON(object)}
	sent.SetAPIVersion(ref.Kind.APIVersion())
	sent.SetKind(ref.Kind.Name)
	sent.SetNamespace(ref.Namespace)
	sent.SetName(ref.Name)
	sent.SetSelfLink(string(mark))
	// What `kubectl get` printed must be fit to send.
	for _, field := range []string{"managedFields", "resourceVersion", "uid", "creationTimestamp"} {
		unstructured.RemoveNestedField(sent.Object, "metadata", field)
	}
	options := metav1.ApplyOptions{DryRun: []string{metav1.DryRunAll}, FieldManager: manager, Force: true}
	admitted, err := c.Objects(ref.Kind, ref.Namespace).Apply(ctx, ref.Name, sent, options)
	if err != nil {
		return nil, err
	}
	return admitted.Object, nil
}

// Follow is a dry run as Terraform that also returns what the recorder's hooks saw.
func (c *Client) Follow(ctx context.Context, ref Ref, object map[string]any, token string) (map[string]any, []trail.Stop, error) {
	admitted, err := c.DryRun(ctx, ref, object, TerraformManager, record.Mark(trail.Prefix+token))
	if err != nil {
		return nil, nil, err
	}
	stops, err := StopsIn(admitted, token)
	return admitted, stops, err
}

// StopsIn returns what the recorder's hooks saw of a dry run that carried the token.
func StopsIn(admitted map[string]any, token string) ([]trail.Stop, error) {
	text, _, _ := unstructured.NestedString(admitted, "metadata", "annotations", trail.Annotation)
	if trail.Token(text) != token {
		return nil, ErrNoRecorder
	}
	return trail.Decode(text)
}

// RecordWrite is a change to an object's record annotation.
type RecordWrite struct {
	// Text is the new value. If it is empty, the annotation is removed.
	Text string
	Mark record.Mark
	// ResourceVersion is the one that the object must still have.
	ResourceVersion string
	DryRun          bool
}

// recordManager is the field manager of a [RecordWrite].
const recordManager = "hooktrail"

func (w RecordWrite) patch() ([]byte, error) {
	annotations := map[string]*string{record.Annotation: nil}
	if w.Text != "" {
		annotations[record.Annotation] = &w.Text
	}
	return json.Marshal(map[string]any{"metadata": map[string]any{
		"resourceVersion": w.ResourceVersion, "selfLink": w.Mark, "annotations": annotations,
	}})
}

// DryRunRecord returns the whole object that [Client.WriteRecord] would store.
func (c *Client) DryRunRecord(ctx context.Context, ref Ref, w RecordWrite) (map[string]any, error) {
	patch, err := w.patch()
	if err != nil {
		return nil, err
	}
	options := metav1.PatchOptions{FieldManager: recordManager, DryRun: []string{metav1.DryRunAll}}
	admitted, err := c.Objects(ref.Kind, ref.Namespace).Patch(ctx, ref.Name, types.MergePatchType, patch, options)
	if err != nil {
		return nil, denial.WithoutValues(err)
	}
	return admitted.Object, nil
}

// WriteRecord submits a record, and returns the object's metadata as admission left it.
func (c *Client) WriteRecord(ctx context.Context, ref Ref, w RecordWrite) (Listed, error) {
	patch, err := w.patch()
	if err != nil {
		return Listed{}, err
	}
	options := metav1.PatchOptions{FieldManager: recordManager}
	if w.DryRun {
		options.DryRun = []string{metav1.DryRunAll}
	}
	written, err := c.metadata.Resource(ref.Kind.Resource).Namespace(ref.Namespace).Patch(ctx, ref.Name, types.MergePatchType, patch, options)
	if err != nil {
		return Listed{}, denial.WithoutValues(err)
	}
	return Listed{ref, &written.ObjectMeta, c}, nil
}

// Metadata reads an object's metadata alone.
func (c *Client) Metadata(ctx context.Context, ref Ref) (Listed, error) {
	object, err := c.metadata.Resource(ref.Kind.Resource).Namespace(ref.Namespace).Get(ctx, ref.Name, metav1.GetOptions{})
	if err != nil {
		return Listed{}, err
	}
	return Listed{ref, &object.ObjectMeta, c}, nil
}
