package webhook

import (
	"encoding/base64"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/recorder"
)

// FuzzOpen feeds the decoder a client's selfLink, and then the same bytes as if a replica had encrypted them.
func FuzzOpen(f *testing.F) {
	now, boundTo := time.Unix(100, 0), []byte("write")
	foreign, err := encrypt(otherKey, boundTo, envelope{TakenAt: 100}, map[string]any{})
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range []string{
		"", snapshotPrefix, snapshotPrefix + "AAAA", foreign, `{"at":100,"snapshot":null}`, `{"at":-9223372036854775808,"snapshot":{}}`,
		`{"at":90,"mark":"hooktrail/relay","record":"r","snapshot":{"a":[9007199254740993,1.5,1e30,true,null,"\u0000x",{}]}}`,
	} {
		f.Add(seed)
	}
	keys, salt := [][]byte{testKey}, make([]byte, saltSize)
	aead, err := cipherFor(testKey, salt)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := decrypt(keys, boundTo, text, now); err == nil {
			t.Fatal("a text that the key did not encrypt opens")
		}
		first, err := decrypt(keys, boundTo, snapshotPrefix+base64.RawURLEncoding.EncodeToString(aead.Seal(salt, nil, []byte(text), boundTo)), now)
		if err != nil {
			return
		}
		again, err := encrypt(testKey, boundTo, first.envelope, first.Snapshot.fields)
		if err != nil {
			t.Fatal(err)
		}
		if len(again) > maxSnapshot {
			return
		}
		second, err := decrypt(keys, boundTo, again, now)
		if err != nil || second.envelope != first.envelope || record.Sum(second.Snapshot.fields) != record.Sum(first.Snapshot.fields) {
			t.Fatalf("%+v came back as %+v, %v", first, second, err)
		}
	})
}

// FuzzSnapshotHook sends any body to the first hook.
func FuzzSnapshotHook(f *testing.F) {
	addReviews(f)
	r := newReplica(f, testKey)
	f.Fuzz(func(t *testing.T, body []byte) { checkAnyReview(t, r, r.snapshot, body) })
}

// FuzzRecordHook takes three objects through both hooks, and also sends one of them as the whole body.
func FuzzRecordHook(f *testing.F) {
	const injected = `{"metadata":{"labels":{"a":"b"},"finalizers":["f"]},"data":{"k":"eA=="},` +
		`"spec":{"containers":[{"name":"proxy"},{"name":"app","args":["b","a"],"ports":[{"port":80}]}]}}`
	for _, object := range seedObjects {
		r := newReplica(f, testKey)
		submitted := terraformWrite(object)
		stored := submitted.after(f, r.snapshot).merged(f, injected).after(f, r.record).next(f)
		for variant := range byte(8) {
			f.Add("", object, submitted.merged(f, injected).object, variant*9)
			f.Add(stored.old, stored.object, stored.merged(f, `{"data":{"a":"2"},"spec":{"containers":[{"name":"app"}]}}`).object, variant*7)
		}
		f.Add("", "", string(stored.review()), byte(0))
	}
	r := newReplica(f, testKey)
	f.Fuzz(func(t *testing.T, old, submitted, admitted string, variant byte) {
		checkAnyReview(t, r, r.record, []byte(admitted))
		if old != "" && strictObject(old) == nil || strictObject(submitted) == nil || strictObject(admitted) == nil {
			return
		}
		w := terraformWrite(submitted)
		w.old, w.manager = old, []string{"HashiCorp", "Terraform", "", "kubectl"}[variant&3]
		w.user = []string{"deployer", "system:serviceaccount:kube-system:c"}[variant>>2&1]
		w.subresource = []string{"", "status"}[variant>>3&1]
		mark := []record.Mark{"", record.MarkRelay, record.MarkForget, record.MarkAdopt}[variant>>4&3]
		w.object = applyPatch(t, submitted, []byte(`[{"op":"add","path":"/metadata/selfLink","value":"`+mark+`"}]`))
		encrypted := metadataText(strictObject(w.after(t, r.snapshot).object), "selfLink")
		w.object = applyPatch(t, admitted, []byte(`[{"op":"add","path":"/metadata/selfLink","value":"`+encrypted+`"}]`))
		checkAnyReview(t, r, r.record, w.review())
	})
}

var seedObjects = []string{
	configMap(""),
	strings.Replace(configMap(`"annotations":{"x":"y"},`), "ConfigMap", "Secret", 1),
	`{"apiVersion":"example.com/v1","kind":"Widget","metadata":{"generateName":"w-","annotations":{"x":"y"},"managedFields":[` +
		`{"manager":"Terraform","operation":"Apply","fieldsV1":{"f:metadata":{"f:annotations":{"f:x":{}}},` +
		`"f:spec":{"f:containers":{"k:{\"name\":\"app\"}":{".":{},"f:args":{}}}}}}]},` +
		`"spec":{"containers":[{"name":"app","args":["a","b"]}],"size":9007199254740993}}`,
}

func addReviews(f *testing.F) {
	for _, object := range append([]string{`null`, `[]`, `{"metadata":7}`, `{"metadata":{"selfLink":7,"annotations":[]}}`}, seedObjects...) {
		w := terraformWrite(object)
		f.Add(w.review())
		w.old = configMap(`"uid":"u","selfLink":"hooktrail/relay",`)
		f.Add(w.review())
	}
	f.Add([]byte(`{"request":{"uid":"u","object":{"metadata":{"selfLink":"x"},"spec":[[[`))
}

// strictObject decodes an object with metadata that the API server could have sent, or returns nil.
func strictObject(text string) map[string]any {
	var object map[string]any
	if json.Unmarshal([]byte(text), &object) != nil || objectAt(object, "metadata") == nil {
		return nil
	}
	return object
}

// checkAnyReview holds a hook to what it promises for every input.
func checkAnyReview(t *testing.T, r replica, e *endpoint, body []byte) {
	errorsBefore, malformedBefore := r.calls(t, e.name, outcomeError), r.calls(t, e.name, outcomeMalformed)
	reply := post(e, body)
	if r.calls(t, e.name, outcomeError) > errorsBefore {
		_, _, err := e.admit(t.Context(), body)
		t.Fatalf("the hook failed: %v", err)
	}
	if reply.Code == http.StatusBadRequest || reply.Code == http.StatusRequestEntityTooLarge {
		return
	}
	response := responseOf(t, reply)
	var sent review[jsontext.Value, jsontext.Value]
	if json.Unmarshal(body, &sent) != nil {
		return
	}
	before := strictObject(string(sent.Request.Object))
	after := strictObject(applyPatch(t, string(sent.Request.Object), response.Patch))
	if before == nil {
		return
	}
	text := record.Text(after)
	if _, err := record.Decode(text); err != nil && text != "" && text != record.Text(before) &&
		text != record.Text(strictObject(string(sent.Request.OldObject))) {
		t.Fatalf("the new record %s is unreadable: %v", text, err)
	}
	if link := metadataText(after, "selfLink"); e == r.snapshot && link != "" && plainMark(link) == "" &&
		link == metadataText(before, "selfLink") && r.calls(t, e.name, outcomeMalformed) == malformedBefore {
		t.Fatalf("the client's selfLink %q passed", link)
	}
	for _, object := range []map[string]any{before, after} {
		metadata := objectAt(object, "metadata")
		annotations := objectAt(metadata, "annotations")
		if delete(annotations, record.Annotation); len(annotations) == 0 {
			delete(metadata, "annotations")
		}
	}
	if !reflect.DeepEqual(recorder.Snapshot(before, testKey), recorder.Snapshot(after, testKey)) {
		t.Fatalf("the patch %s changes more than the recorder's own fields", response.Patch)
	}
}
