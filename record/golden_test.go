package record_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/record"
)

// TestReleasedRecordsStillHold reads objects as released versions stored them.
// These files never change: a new format adds a folder.
func TestReleasedRecordsStillHold(t *testing.T) {
	files, err := filepath.Glob("testdata/v*/*.json")
	if err != nil || len(files) == 0 {
		t.Fatalf("no golden objects (%v)", err)
	}
	for _, file := range files {
		t.Run(file, func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			golden, _ := tree(t, string(text)).(map[string]any)
			stored, _ := golden["stored"].(map[string]any)
			r, err := record.Decode(record.Text(stored))
			if err != nil || !r.IsAbout(record.SubjectOf(stored)) || len(r.Entries) == 0 {
				t.Fatalf("got %+v, %v", r, err)
			}
			if again, _ := record.Encode(r); again != strings.Replace(record.Text(stored), `"version":1`, `"version":2`, 1) {
				t.Errorf("part of the record is lost:\n%s", again)
			}
			live, submitted := record.NewLocator(stored), record.NewLocator(golden["submitted"])
			for _, f := range r.Check(stored, nil) {
				if f.State != record.Matches && (f.State != record.Sealed || f.Seal == "") {
					t.Errorf("%s: %s", f.ID(), f.State)
				}
				if _, value := live.Locate(f.Path); !f.Fields.IsZero() && len(f.Fields.Missing(record.FieldsOf(value), nil)) > 0 {
					t.Errorf("%s: its fields digest differently", f.ID())
				}
				if _, was := submitted.Locate(f.Path); f.Was != "" && f.Op != record.Reordered && !f.Replaced(was) {
					t.Errorf("%s: the submitted value digests differently", f.ID())
				}
			}
		})
	}
}

func TestAnUnverifiedVersion1ShowsNoDigestOfWhatAdmissionRemoved(t *testing.T) {
	golden, _ := tree(t, assert.ReadFile(t, "testdata/v1/pod.json")).(map[string]any)
	stored, _ := golden["stored"].(map[string]any)
	r, err := record.DecodeVerified(record.SubjectOf(stored), record.Text(stored), nil)
	assert.NoError(t, err)
	text, err := record.Encode(r)
	assert.NoError(t, err)
	variable := map[string]any{"name": "TOKEN", "value": "hunter2"}
	for _, digest := range []string{record.Sum("--password=hunter2"), record.Sum(variable), record.FieldsOf(variable).Nested["value"].Sum} {
		if !strings.Contains(record.Text(stored), digest) || strings.Contains(text, digest) {
			t.Errorf("%s must be in the stored record alone, and not in %s", digest, text)
		}
	}
}
