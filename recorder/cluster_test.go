package recorder_test

import (
	"crypto/ed25519"
	"encoding/json"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
	"github.com/hooktrail/hooktrail/recorder"
)

// failer is what testing.T and rapid.T have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

var (
	key                      = []byte("the replicas' key")
	publicKey, signingKey, _ = ed25519.GenerateKey(nil)
)

// Writers, as far as a request tells them apart.
var (
	relay      = recorder.Write{User: "deployer", FieldManager: "Terraform", Mark: record.MarkRelay}
	plainApply = recorder.Write{User: "deployer", FieldManager: "Terraform"}
	person     = recorder.Write{User: "person", FieldManager: "kubectl-edit"}
	controller = recorder.Write{User: "system:serviceaccount:kube-system:deployment-controller", FieldManager: "operator"}
)

// write passes one write through a recorder and returns the object that would be stored.
func write(t failer, policy recorder.Policy, w recorder.Write, old, submitted, admitted map[string]any) (map[string]any, recorder.Result) {
	t.Helper()
	r, err := recorder.New(policy)
	if err != nil {
		t.Fatalf("%v", err)
	}
	if w.Key == nil {
		w.Key = key
	}
	w.SigningKey, w.TrustedKeys = signingKey, []ed25519.PublicKey{publicKey}
	if w.Old, w.Admitted = old, admitted; submitted != nil {
		w.Snapshot = recorder.Snapshot(submitted, w.Key)
	}
	result, err := r.Record(w)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return annotated(admitted, result.Annotation), result
}

func store(t failer, w recorder.Write, old, submitted, admitted map[string]any) map[string]any {
	t.Helper()
	stored, _ := write(t, recorder.DefaultPolicy(), w, old, submitted, admitted)
	return stored
}

// annotated returns a copy of an object with this record, or with none.
func annotated(object map[string]any, text string) map[string]any {
	patch := map[string]any{record.Annotation: nil}
	if text != "" {
		patch[record.Annotation] = text
	}
	return merge(object, map[string]any{"metadata": map[string]any{"annotations": patch}})
}

// merge applies a JSON merge patch to a copy, and drops annotations that it leaves empty.
func merge(object, patch map[string]any) map[string]any {
	merged := runtime.DeepCopyJSON(object)
	if merged == nil {
		merged = map[string]any{}
	}
	for name, value := range patch {
		if nested, isObject := value.(map[string]any); isObject {
			had, _ := merged[name].(map[string]any)
			if nested = merge(had, nested); len(nested) > 0 || name != "annotations" {
				value = nested
			} else {
				value = nil
			}
		}
		if merged[name] = value; value == nil {
			delete(merged, name)
		}
	}
	return merged
}

// patched applies merge patches written in YAML.
func patched(t failer, object map[string]any, patches ...string) map[string]any {
	t.Helper()
	for _, text := range patches {
		var patch map[string]any
		document, err := yaml.YAMLToJSON([]byte(text))
		if err == nil {
			err = kjson.Unmarshal(document, &patch)
		}
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		object = merge(object, patch)
	}
	return object
}

func recordOf(t failer, object map[string]any) record.Record {
	t.Helper()
	r, err := record.DecodeVerified(record.SubjectOf(object), record.Text(object), []ed25519.PublicKey{publicKey})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return r
}

// summary lists an object's entries that match and are verified, one "op path by/how" each.
func summary(t failer, object map[string]any) string {
	t.Helper()
	var lines []string
	for _, f := range recordOf(t, object).Check(object, nil) {
		if f.State != record.Differs && !f.Unverified {
			lines = append(lines, f.ID()+" "+string(f.By)+"/"+string(f.Evidence))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

// undo returns what Terraform sees of a stored object, having last sent intent.
func undo(t failer, stored, intent map[string]any) overlay.Overlay {
	t.Helper()
	live := annotated(stored, "")
	return overlay.Undo(live, recordOf(t, stored).Check(live, nil), overlay.Options{Intent: intent, References: []map[string]any{intent}})
}

func text(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}
