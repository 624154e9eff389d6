package webhook

import (
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/recorder"
)

// FuzzOpen feeds the decoder a client's selfLink, and then the same bytes as if a replica had encrypted them.
func FuzzOpen(f *testing.F) {
	now, boundTo := time.Unix(100, 0), []byte("write")
	foreign, err := envelope{TakenAt: 100}.seal(otherKey, boundTo, maxSealed)
	if err != nil {
		f.Fatal(err)
	}
	for _, seed := range []string{
		"", snapshotPrefix, snapshotPrefix + "AAAA", reinvokePrefix + foreign, `{"at":100,"snapshot":null}`, `{"at":-9223372036854775808,"snapshot":{}}`,
		`{"at":90,"mark":"hooktrail/relay","record":"r","first":{},"snapshot":{"a":[9007199254740993,1.5,1e30,true,null,"\u0000x",{}]}}`,
	} {
		f.Add(seed)
	}
	keys := [][]byte{testKey}
	f.Fuzz(func(t *testing.T, text string) {
		if _, _, err := open(keys, boundTo, text, now); err == nil {
			t.Fatal("a text that the key did not encrypt opens")
		}
		sealed, err := encrypt(testKey, boundTo, []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		first, _, err := open(keys, boundTo, snapshotPrefix+sealed, now)
		if err != nil || len(text) > maxSealed/8 {
			return
		}
		if sealed, err = first.seal(testKey, boundTo, maxSealed); err != nil {
			t.Fatal(err)
		}
		second, _, err := open(keys, boundTo, snapshotPrefix+sealed, now)
		summary := func(e envelope) string {
			return record.Sum([]any{e.TakenAt, string(e.Mark), e.SubmittedRecord, e.SubmittedText, e.Snapshot.fields, e.FirstRound.fields, e.FirstRound.IsZero()})
		}
		if err != nil || summary(second) != summary(first) {
			t.Fatalf("%+v came back as %+v, %v", first, second, err)
		}
	})
}

// FuzzSecondRound holds the taking out of repeats to its promise for any three versions of an object.
func FuzzSecondRound(f *testing.F) {
	for _, c := range repeatCases {
		f.Add(c.submitted, c.first, c.second)
	}
	f.Fuzz(func(t *testing.T, submitted, first, second string) {
		var versions [3]tree
		for i, text := range []string{submitted, first, second} {
			var strict map[string]any
			if json.Unmarshal([]byte(text), &strict) != nil || json.Unmarshal([]byte(text), &versions[i]) != nil || strict == nil {
				return
			}
		}
		before := recorder.Snapshot(versions[0].fields, testKey)
		once, patch := withoutRepeats(rounds{before, changedParts(before, recorder.Snapshot(versions[1].fields, testKey))}, versions[2].fields)
		if len(patch) == 0 {
			return
		}
		if jsondiff.Equal(versions[1].fields, versions[2].fields) || jsondiff.Equal(versions[0].fields, versions[1].fields) {
			t.Fatalf("nothing was repeated, but the patch is %v", patch)
		}
		text, _ := json.Marshal(patch)
		var patched tree
		if err := json.Unmarshal([]byte(applyPatch(t, second, text)), &patched); err != nil || record.Sum(patched.fields) != record.Sum(once) {
			t.Fatalf("the patch %s gives %v, and not %v", text, patched.fields, once)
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
		w.user = []string{"deployer", "system:serviceaccount:kube-system:job-controller"}[variant>>2&1]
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
	if link := metadataText(after, "selfLink"); e == r.snapshot && foreign(link) == "" && link != "" && plainMark(link) == "" &&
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
