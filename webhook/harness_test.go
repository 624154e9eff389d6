package webhook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/go-logr/logr"
	dto "github.com/prometheus/client_model/go"
	admissionv1 "k8s.io/api/admission/v1"

	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/recorder"
)

var testKey, otherKey = []byte(strings.Repeat("k", shortestKey)), []byte(strings.Repeat("o", shortestKey))

// replica is a server without its listeners.
type replica struct {
	*server
	snapshot, record, reinvoke *endpoint
}

func newReplica(t testing.TB, keys ...[]byte) replica {
	t.Helper()
	s, err := newServer(Settings{Policy: recorder.DefaultPolicy(), Log: logr.Discard()})
	if err != nil {
		t.Fatal(err)
	}
	s.keyring.set(keys)
	return replica{s, s.endpoints[0], s.endpoints[1], s.endpoints[2]}
}

func (r replica) observeOnly() {
	r.snapshot.hook.(*snapshotHook).observeOnly, r.record.hook.(*recordHook).observeOnly = true, true
}

// admit takes a write through admission as the API server does, with one IfNeeded webhook between ours. It counts that webhook's calls.
func (r replica) admit(t testing.TB, w write, webhook func(write) write) (_ write, calls int) {
	t.Helper()
	w = webhook(w.after(t, r.snapshot))
	first := w.after(t, r.record)
	nudged := first
	if strings.HasPrefix(first.selfLink(t), reinvokePrefix) {
		nudged = first.after(t, r.reinvoke)
	}
	if nudged.object == w.object {
		return w, 1
	}
	if w = webhook(nudged); w.object != first.object {
		w = w.after(t, r.record)
	}
	return w, 2
}

// write is a request as the API server sends it. The objects are JSON text, and old is empty on creation.
type write struct {
	resource, subresource, namespace, name, user, manager string
	dryRun                                                bool
	old, object                                           string
}

func terraformWrite(object string) write {
	return write{resource: "configmaps", namespace: "shop", name: "app", user: "deployer", manager: "HashiCorp", object: object}
}

// configMap returns an object that Terraform owns, with further members of its metadata.
func configMap(metadata string) string {
	return `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"namespace":"shop","name":"app",` + metadata +
		`"managedFields":[{"manager":"HashiCorp","operation":"Update","fieldsV1":{"f:data":{"f:a":{}}}}]},"data":{"a":"1"}}`
}

func (w write) review() []byte {
	operation, old := "UPDATE", w.old
	if old == "" {
		operation, old = "CREATE", "null"
	}
	return fmt.Appendf(nil, `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{"uid":"call","resource":{"resource":%q},`+
		`"subResource":%q,"namespace":%q,"name":%q,"operation":%q,"userInfo":{"username":%q},"object":%s,"oldObject":%s,`+
		`"dryRun":%t,"options":{"fieldManager":%q}}}`,
		w.resource, w.subresource, w.namespace, w.name, operation, w.user, w.object, old, w.dryRun, w.manager)
}

func post(e *endpoint, body []byte) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	e.ServeHTTP(reply, httptest.NewRequest(http.MethodPost, "/?timeout=30s", bytes.NewReader(body)))
	return reply
}

// responseOf fails unless the reply allows the write.
func responseOf(t testing.TB, reply *httptest.ResponseRecorder) *admissionv1.AdmissionResponse {
	t.Helper()
	var review admissionv1.AdmissionReview
	if err := json.Unmarshal(reply.Body.Bytes(), &review); err != nil || review.Response == nil || !review.Response.Allowed {
		t.Fatalf("the reply allows nothing (status %d, %v): %.300s", reply.Code, err, reply.Body)
	}
	return review.Response
}

// applyPatch uses the API server's library.
func applyPatch(t testing.TB, object string, patch []byte) string {
	t.Helper()
	if patch == nil {
		return object
	}
	decoded, err := jsonpatch.DecodePatch(patch)
	if err != nil {
		t.Fatal(err)
	}
	patched, err := decoded.Apply([]byte(object))
	if err != nil {
		t.Fatalf("the patch %.300s fails: %v", patch, err)
	}
	return string(patched)
}

// through calls a hook and returns the write as patched.
func (w write) through(t testing.TB, e *endpoint) (write, *admissionv1.AdmissionResponse) {
	t.Helper()
	response := responseOf(t, post(e, w.review()))
	w.object = applyPatch(t, w.object, response.Patch)
	return w, response
}

func (w write) after(t testing.TB, e *endpoint) write {
	t.Helper()
	w, _ = w.through(t, e)
	return w
}

// merged is what another webhook, or the client, makes of the object.
func (w write) merged(t testing.TB, patch string) write {
	t.Helper()
	object, err := jsonpatch.MergePatch([]byte(w.object), []byte(patch))
	if err != nil {
		t.Fatal(err)
	}
	w.object = string(object)
	return w
}

func (w write) withRecord(t testing.TB, text string) write {
	t.Helper()
	return w.merged(t, fmt.Sprintf(`{"metadata":{"annotations":{%q:%q}}}`, record.Annotation, text))
}

// next is the following write to the object as stored, which changes nothing yet.
func (w write) next(t testing.TB) write {
	t.Helper()
	w = w.merged(t, `{"metadata":{"selfLink":null,"uid":"u","resourceVersion":"1"}}`)
	w.old = w.object
	return w
}

func (w write) tree(t testing.TB) map[string]any {
	t.Helper()
	var object map[string]any
	if err := json.Unmarshal([]byte(w.object), &object); err != nil {
		t.Fatal(err)
	}
	return object
}

func (w write) selfLink(t testing.TB) string { return metadataText(w.tree(t), "selfLink") }

// entries lists the object's record as "op path how".
func (w write) entries(t testing.TB) string {
	t.Helper()
	text := record.Text(w.tree(t))
	if text == "" {
		return ""
	}
	r, err := record.Decode(text)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, e := range r.Entries {
		lines = append(lines, e.ID()+" "+string(e.Evidence))
	}
	return strings.Join(lines, ", ")
}

func valueOf(t testing.TB, counter interface{ Write(*dto.Metric) error }) int {
	t.Helper()
	var metric dto.Metric
	if err := counter.Write(&metric); err != nil {
		t.Fatal(err)
	}
	return int(metric.GetCounter().GetValue())
}

func (r replica) calls(t testing.TB, hook string, result outcome) int {
	return valueOf(t, r.metrics.requests.WithLabelValues(hook, string(result)))
}
