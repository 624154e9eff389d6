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
	_, old := secret(t)
	byHand := patched(t, old, "{data: {ca: other, password: other, user: other}}")
	rewritten := patched(t, byHand, "{data: {password: resolved-other, user: resolved-other}}")
	t.Run("rewritten at once", func(t *testing.T) { want(t, store(t, person, old, byHand, rewritten), secretEntries[2:]...) })
	t.Run("by a plain apply", func(t *testing.T) { want(t, store(t, plainApply, old, byHand, byHand), secretEntries[2:]...) })
	t.Run("rewritten later", func(t *testing.T) { want(t, store(t, controller, byHand, byHand, rewritten), secretEntries[2:]...) })
}

func TestSealsOutliveTheirKey(t *testing.T) {
	_, old := secret(t)
	rotated := person
	rotated.Key = []byte("a new key")
	if got := record.Text(store(t, rotated, old, old, old)); got != record.Text(old) {
		t.Errorf("got  %s\nwant %s", got, record.Text(old))
	}
}
