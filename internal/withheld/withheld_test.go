package withheld_test

import (
	"crypto/ed25519"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/tampering"
	"github.com/hooktrail/hooktrail/internal/withheld"
	"github.com/hooktrail/hooktrail/record"
)

var subject = record.Subject{APIVersion: "v1", Kind: "ConfigMap", Namespace: "shop", Name: "app"}

// drawRecord draws from few places and values, so that two records often share some.
func drawRecord(random *rand.Rand) record.Record {
	r := record.Record{Version: record.Version, Object: subject}
	for _, key := range []string{"a", "b", "c", "d"} {
		if value := random.IntN(3); value > 0 {
			r.Entries = append(r.Entries, record.Entry{
				Path: record.FieldPath("data", key), Op: record.Added,
				By: record.Webhook, Evidence: record.Observed, Digest: record.Sum(fmt.Sprint(value)),
			})
		}
	}
	return r
}

func TestANoteCompletesTheStoredRecordToTheTrueOne(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		stored, whole := drawRecord(random), drawRecord(random)
		text, err := record.Encode(withheld.Between(stored, whole))
		assert.NoError(t, err)
		public, private, _ := ed25519.GenerateKey(nil)
		keys := []ed25519.PublicKey{public}
		text = record.Sign(text, private)
		managers := []ownership.Manager{{Name: "Terraform"}, {Name: withheld.Manager, Fields: withheld.Note(text)}}

		got := withheld.Complete(stored, withheld.Read(subject, managers, keys))
		slices.SortFunc(got.Entries, func(a, b record.Entry) int { return strings.Compare(a.ID(), b.ID()) })
		assert.Equal(t, fmt.Sprint("entries of seed ", seed), fmt.Sprint(got.Entries), fmt.Sprint(whole.Entries))

		copied := subject
		copied.Name = "copy"
		assert.Equal(t, "the note, read on a copy of the object", withheld.Read(copied, managers, keys), record.Record{})
	}
}

func TestTheNotesOfVersion1Open(t *testing.T) {
	var golden struct{ Stored map[string]any }
	assert.NoError(t, json.Unmarshal([]byte(assert.ReadFile(t, "../../record/testdata/v1/pod.json")), &golden))
	managers := ownership.Managers(golden.Stored)
	findings := withheld.Read(record.SubjectOf(golden.Stored), managers, nil).Check(golden.Stored, nil)
	if len(findings) != 1 || findings[0].State != record.Matches || !findings[0].Unverified {
		t.Errorf("withheld: %+v", findings)
	}
	r, err := record.Decode(record.Text(golden.Stored))
	assert.NoError(t, err)
	writer, _ := tampering.Read(managers).WriterOf(r.Tampered[0].Entry)
	assert.Equal(t, "who tampered", writer, "alice")
}
