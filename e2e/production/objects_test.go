//go:build linux

package production

import (
	"context"
	"crypto/ed25519"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/record"
)

type (
	object = unstructured.Unstructured
	// fields is a JSON object.
	fields = map[string]any
)

var (
	configMaps = schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}
	secrets    = schema.GroupVersionResource{Version: "v1", Resource: "secrets"}
	services   = schema.GroupVersionResource{Version: "v1", Resource: "services"}
	namespaces = schema.GroupVersionResource{Version: "v1", Resource: "namespaces"}
	widgets    = schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "widgets"}
)

const (
	labelEntry = "added metadata.labels.injected"
	// injectedEntries is what [inject] does to a [configMap]. The rewrite is seen only with a snapshot.
	injectedEntries = labelEntry + ", changed data.image"
)

// inject adds a label if it is absent, and points data.image at a mirror.
func inject(o *object, _ *admissionv1.AdmissionRequest) error {
	if data, _ := o.Object["data"].(fields); data["image"] != nil {
		data["image"] = "mirror/" + strings.TrimPrefix(data["image"].(string), "mirror/")
	}
	if o.GetLabels()["injected"] != "" {
		return nil
	}
	return unstructured.SetNestedField(o.Object, "platform", "metadata", "labels", "injected")
}

// namespaceWith makes a namespace in which a webhook edits the kinds that the tests write.
func namespaceWith(t *testing.T, namespace string, edit func(*object, *admissionv1.AdmissionRequest) error) string {
	t.Helper()
	assert.NoError(t, cluster.CreateNamespace(t.Context(), namespace))
	addWebhook(t, lab.Webhook{Name: namespace, Namespace: namespace, Edit: edit})
	return namespace
}

func addWebhook(t *testing.T, hook lab.Webhook) {
	t.Helper()
	if hook.Resources == nil {
		hook.Resources = []string{"configmaps", "secrets", "services", "namespaces", "widgets"}
	}
	assert.NoError(t, cluster.AddWebhook(t.Context(), hook))
	t.Cleanup(func() { assert.NoError(t, cluster.RemoveWebhook(context.WithoutCancel(t.Context()), hook.Name)) })
}

func newObject(apiVersion, kind, objectName string, body fields) *object {
	o := &object{Object: body}
	o.SetAPIVersion(apiVersion)
	o.SetKind(kind)
	o.SetName(objectName)
	return o
}

func configMap(objectName string) *object {
	return newObject("v1", "ConfigMap", objectName, fields{"data": fields{"image": "app:1", "setting": "a"}})
}

func data(key string, value any) fields { return fields{"data": fields{key: value}} }

func label(key string, value any) fields {
	return fields{"metadata": fields{"labels": fields{key: value}}}
}

func annotation(key string, value any) fields {
	return fields{"metadata": fields{"annotations": fields{key: value}}}
}

// writer is one client's view of one resource.
type writer struct {
	dynamic.ResourceInterface
	mu       sync.Mutex
	warnings []string
}

// newWriter names its field manager by the user agent alone, as Terraform's typed resources do.
func newWriter(t *testing.T, user *lab.User, manager, namespace string, resource schema.GroupVersionResource) *writer {
	t.Helper()
	w, config := &writer{}, rest.CopyConfig(user.Config)
	config.UserAgent, config.WarningHandler = manager, w
	w.ResourceInterface = try(dynamic.NewForConfig(config)).or(t).Resource(resource).Namespace(namespace)
	return w
}

func terraform(t *testing.T, namespace string, resource schema.GroupVersionResource) *writer {
	return newWriter(t, cluster.Deployer, "HashiCorp", namespace, resource)
}

func person(t *testing.T, namespace string, resource schema.GroupVersionResource) *writer {
	return newWriter(t, cluster.Person, "script", namespace, resource)
}

func (w *writer) HandleWarningHeader(_ int, _, text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.warnings = append(w.warnings, text)
}

func (w *writer) takeWarnings() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	text := strings.Join(w.warnings, "\n")
	w.warnings = nil
	return text
}

func (w *writer) merge(ctx context.Context, objectName string, patch fields, subresources ...string) (*object, error) {
	text, err := json.Marshal(patch)
	if err != nil {
		return nil, err
	}
	return w.Patch(ctx, objectName, types.MergePatchType, text, metav1.PatchOptions{}, subresources...)
}

func (w *writer) create(t *testing.T, o *object) *object {
	t.Helper()
	return try(w.Create(t.Context(), o, metav1.CreateOptions{})).or(t)
}

func (w *writer) edit(t *testing.T, objectName string, patch fields, subresources ...string) *object {
	t.Helper()
	return try(w.merge(t.Context(), objectName, patch, subresources...)).or(t)
}

// explained returns the entries that a reader of the object's record would act on.
func explained(o *object) []record.Finding {
	var keys []ed25519.PublicKey
	for _, name := range []string{record.KeyHolder, record.LocalKeyHolder} {
		holder, err := cluster.Person.Clientset.AdmissionregistrationV1().ValidatingWebhookConfigurations().Get(context.Background(), name, metav1.GetOptions{})
		if err == nil && keys == nil {
			keys = record.PublicKeys(holder.Webhooks[0].ClientConfig.CABundle)
		}
	}
	r, _ := record.DecodeVerified(record.SubjectOf(o.Object), record.Text(o.Object), keys)
	return slices.DeleteFunc(r.Check(o.Object, nil), func(f record.Finding) bool { return f.State == record.Differs || f.Unverified })
}

func entriesOf(o *object) string {
	var ids []string
	for _, f := range explained(o) {
		ids = append(ids, f.ID())
	}
	slices.Sort(ids)
	return strings.Join(ids, ", ")
}

// hides reports whether a plan would pass over the field, given its configured value or nil.
func hides(o *object, path string, configured any) bool {
	return slices.ContainsFunc(explained(o), func(f record.Finding) bool {
		return f.Path.String() == path && (f.Op != record.Changed || configured == nil || f.Replaced(configured))
	})
}
