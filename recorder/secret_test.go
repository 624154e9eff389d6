package recorder_test

import (
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/recorder"
)

func secret(t *testing.T) (submitted, stored map[string]any) {
	t.Helper()
	submitted = patched(t, nil, `{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: shop, annotations: {hint: hint-value}},
  data: {password: sent-value, legacy: taken-value, user: user-value}}`)
	admitted := patched(t, submitted, "{metadata: {annotations: {hint: null}}, data: {password: resolved-value, ca: added-value, legacy: null}}")
	return submitted, store(t, relay, nil, submitted, admitted)
}

var secretEntries = []string{
	"added data.ca webhook/observed", "changed data.password webhook/observed",
	"removed data.legacy webhook/observed", "removed metadata.annotations.hint webhook/observed",
}

func TestNothingOfASecretCanBeGuessed(t *testing.T) {
	submitted, stored := secret(t)
	want(t, stored, secretEntries...)
	exposed := record.Text(stored) + text(recorder.Snapshot(submitted, key))
	for _, value := range []string{"sent-value", "taken-value", "user-value", "resolved-value", "added-value", "hint-value"} {
		if strings.Contains(exposed, value) || strings.Contains(exposed, record.Sum(value)) {
			t.Errorf("%s or its digest is in %s", value, exposed)
		}
	}
	for _, e := range recordOf(t, stored).Entries {
		if e.Digest != "" || e.Was != "" {
			t.Errorf("%s has a digest", e.ID())
		}
	}
}

func TestEditsOfASecretDropItsEntries(t *testing.T) {
	submitted, old := secret(t)
	byHand := patched(t, old, "{data: {ca: other, password: other, user: other}}")
	rewritten := patched(t, byHand, "{data: {password: resolved-other, user: resolved-other}}")
	t.Run("rewritten at once", func(t *testing.T) { want(t, store(t, person, old, byHand, rewritten), secretEntries[2:]...) })
	t.Run("by a plain apply", func(t *testing.T) { want(t, store(t, plainApply, old, byHand, byHand), secretEntries[2:]...) })
	t.Run("unseen, and rewritten later", func(t *testing.T) {
		const owned = `{metadata: {managedFields: [{manager: script, time: "2", fieldsV1: {f:data: {f:ca: {}, f:password: {}, f:user: {}}}}]}}`
		unseen := patched(t, byHand, owned)
		stored := store(t, controller, unseen, unseen, patched(t, rewritten, owned))
		if seen := undo(t, stored, submitted).Visible; text(seen["data"]) != text(rewritten["data"]) {
			t.Errorf("Terraform sees %s", text(seen["data"]))
		}
	})
}

func TestASealTellsInjectionsApartButNotValues(t *testing.T) {
	submitted, old := secret(t)
	old = patched(t, old, "{metadata: {resourceVersion: '7'}}")
	rotated := relay
	rotated.Key = []byte("a new key")
	again := func(value string) string {
		return record.Text(store(t, rotated, old, submitted, patched(t, old, "{data: {ca: "+value+"}}")))
	}
	if same := again("added-value"); same != record.Text(old) {
		t.Errorf("the same values change the record\nfrom %s\nto   %s", record.Text(old), same)
	}
	if first, second := again("one-guess"), again("another-guess"); first != second || first == record.Text(old) {
		t.Errorf("want one new record for any new value, got\n%s\n%s", first, second)
	}
}
