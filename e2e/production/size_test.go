//go:build linux

package production

import (
	"context"
	"crypto/sha256"
	"fmt"
	"sort"
	"strings"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

// noise returns keys and values that do not compress.
func noise(count int) fields {
	keys := fields{}
	for i := range count {
		sum := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, i)))
		keys["k"+sum[:12]] = sum[12:40]
	}
	return keys
}

// The cluster's audit log has the default limit on an event, past which it drops the bodies, and then the event.
func TestATruncatingAuditLogKeepsEveryEvent(t *testing.T) {
	install(t, patient)
	namespace := namespaceWith(t, "audited", inject)
	// This fills the record, and changes it on every write.
	addWebhook(t, lab.Webhook{Name: "with-many-keys", Namespace: namespace, Resources: []string{"configmaps"}, CoarsePatch: true, Edit: func(o *object, request *admissionv1.AdmissionRequest) error {
		if strings.HasPrefix(o.GetName(), "injected") {
			keys := fields{}
			for key := range noise(300) {
				keys["b"+key] = request.UserInfo.Username[:4]
			}
			o.Object["binaryData"] = keys
		}
		return nil
	}})
	owner, other := terraform(t, namespace, configMaps), person(t, namespace, configMaps)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for _, prefix := range []string{"plain", "injected"} {
		for _, keys := range []int{100, 250, 3000, 15000} {
			name := fmt.Sprint(prefix, "-", keys)
			owner.create(t, newObject("v1", "ConfigMap", name, fields{"data": noise(keys)}))
			other.edit(t, name, data("image", "app:2"))
			assert.NoError(t, lab.WaitFor(ctx, "both events of "+name, func(context.Context) error {
				log := assert.ReadFile(t, cluster.AuditLog())
				if events := strings.Count(log, `"namespace":"audited","name":"`+name+`"`); events != 2 {
					return fmt.Errorf("the log has %d", events)
				}
				return nil
			}))
		}
	}
	longest := 0
	for line := range strings.Lines(assert.ReadFile(t, cluster.AuditLog())) {
		if strings.Contains(line, "audit.k8s.io/truncated") {
			longest = max(longest, len(line))
		}
	}
	t.Logf("the longest event without its bodies has %d KiB", longest>>10)
	assert.Equal(t, "some events were truncated", longest > 0, true)
}

func TestAWebhookWithABodyLimitAcceptsWhatItDid(t *testing.T) {
	r := install(t, patient)
	namespace := namespaceWith(t, "body-limit", inject)
	addWebhook(t, lab.Webhook{
		Name: "small-bodies", Namespace: namespace, Resources: []string{"configmaps"}, MaxBody: 1 << 20,
		Reinvocation: registrationv1.IfNeededReinvocationPolicy, Edit: func(*object, *admissionv1.AdmissionRequest) error { return nil },
	})
	// The same length of name as Terraform's makes reviews of the same size, which the recorder does not see.
	unseen, owner := newWriter(t, cluster.Deployer, "NotOurOwn", namespace, configMaps), terraform(t, namespace, configMaps)
	padded := func(name string, length int) *object {
		body := noise(200)
		body["padding"] = strings.Repeat("x", length)
		return newObject("v1", "ConfigMap", name, fields{"data": body})
	}
	// An update's review has the object twice.
	for operation, accepts := range map[string]func(*writer, *object) error{
		"create": func(w *writer, o *object) error {
			_, err := w.Create(t.Context(), o, metav1.CreateOptions{})
			return err
		},
		"update": func(w *writer, o *object) error {
			_, err := w.Create(t.Context(), o, metav1.CreateOptions{})
			if err == nil {
				_, err = w.merge(t.Context(), o.GetName(), data("next", "write"))
			}
			return err
		},
	} {
		const step = 64
		refused := sort.Search(1<<20/step, func(i int) bool {
			return accepts(unseen, padded(fmt.Sprintf("a-%s-%05d", operation, i), i*step)) != nil
		})
		assert.Equal(t, "the limit was found", refused > 1000 && refused < 1<<20/step, true)
		for _, below := range []int{2, 5, 20, 100, 400} {
			if err := accepts(owner, padded(fmt.Sprintf("b-%s-%05d", operation, below), (refused-below)*step)); err != nil {
				t.Errorf("%s, %d bytes under the limit: %v", operation, below*step, err)
			}
		}
	}
	assert.Equal(t, "snapshots skipped", r.metric(calls+`{hook="snapshot",outcome="skipped"}`) > 0, true)
}

func TestALargeDefinitionGetsARecord(t *testing.T) {
	const name = "giants.example.com"
	install(t, patient)
	addWebhook(t, lab.Webhook{Name: "giants", Namespace: name, Resources: []string{"customresourcedefinitions"}, Edit: func(o *object, _ *admissionv1.AdmissionRequest) error {
		o.SetLabels(map[string]string{"owner": "rewritten"})
		return unstructured.SetNestedField(o.Object, "Titans", "spec", "names", "listKind")
	}})
	properties := fields{}
	for group := range noise(40) {
		members := fields{}
		for key, text := range noise(200) {
			members[key] = fields{"type": "string", "description": group + text.(string)}
		}
		properties[group] = fields{"type": "object", "properties": members}
	}
	definition := newObject("apiextensions.k8s.io/v1", "CustomResourceDefinition", name, fields{"spec": fields{
		"group": "example.com", "scope": "Namespaced", "names": fields{"kind": "Giant", "plural": "giants"},
		"versions": []any{fields{"name": "v1", "served": true, "storage": true, "schema": fields{"openAPIV3Schema": fields{"type": "object", "properties": properties}}}},
	}})
	definition.SetLabels(map[string]string{"owner": "terraform"})
	definitions := terraform(t, "", schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"})
	assert.Equal(t, "entries", entriesOf(definitions.create(t, definition)), "changed metadata.labels.owner, changed spec.names.listKind")
	assert.Equal(t, "warnings", definitions.takeWarnings(), "")
	assert.NoError(t, definitions.Delete(t.Context(), name, metav1.DeleteOptions{}))
}
