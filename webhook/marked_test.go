package webhook

import (
	"slices"
	"testing"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/record"
)

func (w write) marked(t testing.TB, mark record.Mark) write {
	t.Helper()
	return w.merged(t, `{"metadata":{"selfLink":"`+string(mark)+`"}}`)
}

// withoutEntry takes one entry out of the object's record.
func (w write) withoutEntry(t testing.TB, id string) write {
	t.Helper()
	r, err := record.Decode(record.Text(w.tree(t)))
	if err != nil {
		t.Fatal(err)
	}
	r.Entries = slices.DeleteFunc(r.Entries, func(e record.Entry) bool { return e.ID() == id })
	text, err := record.Encode(r)
	if err != nil {
		t.Fatal(err)
	}
	return w.withRecord(t, text)
}

func TestTheSubmittedRecordOutlastsWebhooksAndRounds(t *testing.T) {
	const b, c, d = "added data.b observed", "added data.c observed", "added data.d observed"
	r := newReplica(t, testKey)
	stored := terraformWrite(configMap("")).after(t, r.snapshot).merged(t, `{"data":{"b":"2","c":"3"}}`).after(t, r.record).next(t)
	webhooks := map[string]func(write) write{
		"leaves annotations alone": func(w write) write { return w },
		"drops all annotations":    func(w write) write { return w.merged(t, `{"metadata":{"annotations":null}}`) },
		"restores the stored ones": func(w write) write { return w.withRecord(t, record.Text(stored.tree(t))) },
	}
	for name, webhook := range webhooks {
		for _, mark := range []record.Mark{record.MarkRelay, record.MarkForget} {
			what := string(mark) + " and a webhook that " + name
			first := webhook(stored.withoutEntry(t, "added data.b").marked(t, mark).after(t, r.snapshot)).after(t, r.record)
			assert.Equal(t, what, first.entries(t), c)
			second := webhook(first).merged(t, `{"data":{"d":"4"}}`).after(t, r.record)
			assert.Equal(t, what+", second round", second.entries(t), c+", "+d)
		}
	}

	// The first round's record lacks an entry that the relay did not leave out.
	for name, submitted := range map[string]write{"the stored record": stored, "no record": stored.merged(t, `{"metadata":{"annotations":null}}`)} {
		first := submitted.marked(t, record.MarkRelay).after(t, r.snapshot).merged(t, `{"data":{"b":null}}`).after(t, r.record)
		assert.Equal(t, name, first.entries(t), c)
		assert.Equal(t, name+", second round", first.merged(t, `{"data":{"b":"2"}}`).after(t, r.record).entries(t), b+", "+c)
	}

	withoutSnapshot := stored.withoutEntry(t, "added data.b").marked(t, record.MarkRelay).after(t, r.record)
	assert.Equal(t, "without a snapshot", withoutSnapshot.entries(t), c)
	assert.Equal(t, "without a snapshot, second round", withoutSnapshot.after(t, r.record).entries(t), c)
}

func TestTheRelaysUpdateKeepsItsSnapshotForASecondRound(t *testing.T) {
	r := newReplica(t, testKey)
	stored := terraformWrite(configMap("")).next(t)
	for _, dryRun := range []bool{false, true} {
		stored.dryRun = dryRun
		first := stored.merged(t, `{"data":{"a":"2"}}`).marked(t, record.MarkRelay).after(t, r.snapshot).after(t, r.record)
		assert.Equal(t, "first round", first.entries(t), "")
		assert.Equal(t, "second round", first.merged(t, rewrite).after(t, r.record).entries(t), rewriteEntry)

		unchanged := stored.marked(t, record.MarkRelay).after(t, r.snapshot).after(t, r.record)
		assert.Equal(t, "a write that changes nothing", unchanged.selfLink(t), "")
	}
}
