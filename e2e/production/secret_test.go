//go:build linux

package production

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/record"
)

func encoded(value string) string { return base64.StdEncoding.EncodeToString([]byte(value)) }

// guesses are the forms in which a value could be recognised without a key.
func guesses(value string) []string {
	var forms []string
	for _, text := range []string{value, encoded(value)} {
		sum := sha256.Sum256([]byte(text))
		forms = append(forms, text, record.Sum(text), record.Sum(fields{"token": text}), hex.EncodeToString(sum[:6]), base64.RawURLEncoding.EncodeToString(sum[:9]))
	}
	return forms
}

func TestASecretsKeysAreRecordedButNoValue(t *testing.T) {
	const configured, injected, rewritten, edited = "hunter2-configured", "hunter2-injected", "hunter2-rewritten", "hunter2-edited"
	r := install(t, patient, "--set=logLevel=debug")
	namespace := namespaceWith(t, "secrets", func(o *object, request *admissionv1.AdmissionRequest) error {
		if request.Operation != admissionv1.Create {
			return nil
		}
		return unstructured.SetNestedMap(o.Object, fields{"password": encoded(rewritten), "token": encoded(injected)}, "data")
	})
	owner, byHand := terraform(t, namespace, secrets), person(t, namespace, secrets)
	create := func(secretName string) *object {
		return owner.create(t, newObject("v1", "Secret", secretName, data("password", encoded(configured))))
	}
	one, two := create("one"), create("two")
	assert.Equal(t, "entries", entriesOf(one), "added data.token, changed data.password")
	assert.Equal(t, "equal values have equal seals", explained(one)[0].Seal == explained(two)[0].Seal, false)
	afterEdit := byHand.edit(t, "one", data("token", encoded(edited)))
	assert.Equal(t, "entries after an edit", entriesOf(afterEdit), "changed data.password")

	visible := map[string]string{"the records": record.Text(one.Object) + record.Text(two.Object) + record.Text(afterEdit.Object)}
	for _, p := range r.pods {
		visible["the logs"] += p.Log()
		visible["the metrics"] += try(p.get("metrics", "/metrics")).or(t)
	}
	visible["the warnings"] = owner.takeWarnings() + byHand.takeWarnings()
	visible["the audit annotations"] = ownAuditAnnotations(t)
	assert.Contains(t, "the audit annotations", visible["the audit annotations"], "record.hooktrail.admission.kubernetes.io/injected=")
	assert.Contains(t, "the audit annotations", visible["the audit annotations"], "hooktrail/snapshot/")
	for where, text := range visible {
		for _, value := range []string{configured, injected, rewritten, edited} {
			for _, guess := range guesses(value) {
				assert.Equal(t, where+" hold "+guess, strings.Contains(text, guess), false)
			}
		}
	}

	// An edit that the recorder missed is found with the next write, by the key's new owner.
	r.killPods(2)
	byHand.edit(t, "two", data("token", encoded(edited)))
	r.startPods()
	r.awaitRecording()
	assert.Equal(t, "entries after an outage", entriesOf(byHand.edit(t, "two", fields{})), "changed data.password")

	setKeys(t, newKey())
	r.killPods(2)
	r.startPods()
	r.awaitRecording()
	assert.Equal(t, "entries under a new key", entriesOf(byHand.edit(t, "two", fields{})), "changed data.password")
	assert.Equal(t, "and after an edit", entriesOf(byHand.edit(t, "two", data("password", encoded(edited)))), "")
}

// ownAuditAnnotations returns the recorder's annotations and patches from the audit log.
func ownAuditAnnotations(t *testing.T) string {
	t.Helper()
	var text strings.Builder
	for line := range strings.Lines(assert.ReadFile(t, cluster.AuditLog())) {
		var event struct{ Annotations map[string]string }
		assert.NoError(t, json.Unmarshal([]byte(line), &event))
		for key, value := range event.Annotations {
			if strings.Contains(key+value, "hooktrail.admission.kubernetes.io") {
				text.WriteString(key + "=" + value + "\n")
			}
		}
	}
	return text.String()
}
