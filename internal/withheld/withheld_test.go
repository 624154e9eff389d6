package withheld_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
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
		managers := []ownership.Manager{{Name: "Terraform"}, {Name: withheld.Manager, Fields: withheld.Note(text)}}

		got := withheld.Complete(stored, withheld.Read(subject, managers))
		slices.SortFunc(got.Entries, func(a, b record.Entry) int { return strings.Compare(a.ID(), b.ID()) })
		assert.Equal(t, fmt.Sprint("entries of seed ", seed), fmt.Sprint(got.Entries), fmt.Sprint(whole.Entries))

		copied := subject
		copied.Name = "copy"
		assert.Equal(t, "the note, read on a copy of the object", withheld.Read(copied, managers), record.Record{})
	}
}
