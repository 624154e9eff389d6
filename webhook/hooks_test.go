package webhook

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/record"
)

const (
	// rewrite can be recorded only with a snapshot.
	rewrite      = `{"data":{"a":"rewritten"}}`
	rewriteEntry = "changed data.a observed"
)

// recorded returns the write that follows a recorded creation.
func recorded(t *testing.T, r replica) write {
	t.Helper()
	return terraformWrite(configMap("")).after(t, r.snapshot).merged(t, rewrite).after(t, r.record).next(t)
}

func TestReplicasNeedAKeyInCommon(t *testing.T) {
	first := newReplica(t, testKey)
	for name, c := range map[string]struct {
		keys    [][]byte
		entries string
		lost    int
	}{
		"same key":      {[][]byte{testKey}, rewriteEntry, 0},
		"as second key": {[][]byte{otherKey, testKey}, rewriteEntry, 0},
		"other key":     {[][]byte{otherKey}, "", 1},
	} {
		second := newReplica(t, c.keys...)
		w := terraformWrite(configMap("")).after(t, first.snapshot).merged(t, rewrite).after(t, second.record)
		assert.Equal(t, name, w.entries(t), c.entries)
		assert.Equal(t, name+", lost", valueOf(t, second.metrics.lostSnapshots.WithLabelValues("unreadable")), c.lost)
	}
}

func TestASnapshotOpensOnlyForItsOwnWrite(t *testing.T) {
	r := newReplica(t, testKey)
	encrypted := terraformWrite(configMap("")).next(t).after(t, r.snapshot).merged(t, rewrite)
	assert.Equal(t, "its own write", encrypted.after(t, r.record).entries(t), rewriteEntry)
	for name, change := range map[string]func(*write){
		"resource":    func(w *write) { w.resource = "others" },
		"subresource": func(w *write) { w.subresource = "status" },
		"namespace":   func(w *write) { w.namespace = "other" },
		"name":        func(w *write) { w.name = "other" },
		"user":        func(w *write) { w.user = "other" },
		"dry run":     func(w *write) { w.dryRun = true },
		"operation":   func(w *write) { w.old = "" },
		"uid":         func(w *write) { w.old = strings.Replace(w.old, `"uid":"u"`, `"uid":"v"`, 1) },
		"version":     func(w *write) { w.old = strings.Replace(w.old, `"resourceVersion":"1"`, `"resourceVersion":"2"`, 1) },
	} {
		replayed := encrypted
		change(&replayed)
		request, err := decodeRequest[tree](replayed.review())
		if err != nil {
			t.Fatal(err)
		}
		if newCall(request, 0, r.keyring.keys()).lost == nil {
			t.Errorf("the snapshot opens for another %s", name)
		}
	}
}

func TestSnapshotsExpireButTolerateSkew(t *testing.T) {
	at := time.Unix(1e9, 0)
	sealed, err := envelope{TakenAt: at.Unix(), Snapshot: tree{fields: map[string]any{"n": int64(1<<53 + 1)}}}.seal(testKey, nil, maxSealed)
	if err != nil {
		t.Fatal(err)
	}
	for later, wanted := range map[time.Duration]error{time.Minute: nil, -time.Minute: nil, 3 * time.Minute: errExpired, -3 * time.Minute: errExpired} {
		o, _, err := open([][]byte{testKey}, nil, snapshotPrefix+sealed, at.Add(later))
		assert.Equal(t, later.String(), err, wanted)
		if err == nil {
			assert.Equal[any](t, "a large integer", o.Snapshot.fields["n"], int64(1<<53+1))
		}
	}
}

func TestTheSnapshotStaysOnlyWhileTheRecordChanges(t *testing.T) {
	r := newReplica(t, testKey)
	create := terraformWrite(configMap(""))
	firstRound, response := create.after(t, r.snapshot).merged(t, rewrite).through(t, r.record)
	assert.Equal(t, "first audit annotation", response.AuditAnnotations[auditKey], "changed data.a")
	secondRound, response := firstRound.merged(t, `{"data":{"b":"late"}}`).through(t, r.record)
	assert.Equal(t, "second round", secondRound.entries(t), rewriteEntry+", added data.b observed")
	assert.Equal(t, "second audit annotation", response.AuditAnnotations[auditKeySecondRound], "changed data.a; added data.b")

	unchanged := secondRound.next(t)
	assert.Equal(t, "a write that changes nothing", unchanged.after(t, r.snapshot).after(t, r.record).object, unchanged.object)
	create.dryRun = true
	dryRun := create.after(t, r.snapshot).merged(t, rewrite).after(t, r.record)
	assert.Equal(t, "a dry run's record", dryRun.entries(t), rewriteEntry)
	assert.Equal(t, "a dry run's selfLink", dryRun.after(t, r.reinvoke).after(t, r.record).selfLink(t), "")
	assert.Equal(t, "entries counted", valueOf(t, r.metrics.entries.WithLabelValues("changed", "webhook", "observed")), 1)
}

func TestProblemsWarnAndCount(t *testing.T) {
	r := newReplica(t, testKey)
	full := configMap(`"annotations":{"big":"` + strings.Repeat("x", 256<<10-10) + `"},`)
	for problem, w := range map[string]write{
		problemCutShort: terraformWrite(full),
		problemRefused:  recorded(t, r).merged(t, `{"metadata":{"selfLink":"hooktrail/adopt"}}`),
		problemDamaged:  recorded(t, r).withRecord(t, "junk").next(t),
	} {
		_, response := w.after(t, r.snapshot).merged(t, rewrite).through(t, r.record)
		assert.Equal(t, problem+" warnings", len(response.Warnings), 1)
		assert.Equal(t, problem+" count", valueOf(t, r.metrics.recordProblems.WithLabelValues(problem)), 1)
	}
}

func TestTheAuditAnnotationIsBounded(t *testing.T) {
	entries := make([]record.Entry, 1000)
	for i := range entries {
		entries[i] = record.Entry{Op: record.Added, Path: record.FieldPath("data", "key")}
	}
	text := listPaths(entries)
	if listed := strings.Count(text, "added"); len(text) > maxAuditText+20 || !strings.HasSuffix(text, fmt.Sprintf("; %d more", 1000-listed)) {
		t.Errorf("%d bytes that end in %q", len(text), text[len(text)-30:])
	}
}

func TestObservingStoresNothing(t *testing.T) {
	r := newReplica(t, testKey)
	stored := recorded(t, r)
	r.observeOnly()
	create := terraformWrite(configMap(""))
	w, response := create.withRecord(t, "forged").after(t, r.snapshot).merged(t, rewrite).through(t, r.record)
	assert.Equal(t, "metadata", fmt.Sprint(w.merged(t, `{"metadata":{"selfLink":null}}`).tree(t)["metadata"]), fmt.Sprint(create.tree(t)["metadata"]))
	assert.Equal(t, "audit annotation", response.AuditAnnotations[auditKey], "changed data.a")
	assert.Equal(t, "an earlier record", stored.after(t, r.snapshot).after(t, r.record).entries(t), rewriteEntry)
}
