package webhook

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/internal/kube/ownership"
	"github.com/hooktrail/hooktrail/internal/tampering"
	"github.com/hooktrail/hooktrail/record"
)

func idle(w write) write { return w }

// blind appends a finalizer without looking.
func blind(t testing.TB) func(write) write {
	return func(w write) write {
		finalizers := append(asList(objectAt(w.tree(t), "metadata")["finalizers"]), "f")
		return w.merged(t, `{"metadata":{"finalizers":["f"`+strings.Repeat(`,"f"`, len(finalizers)-1)+`]}}`)
	}
}

func (w write) finalizers(t testing.TB) string {
	return fmt.Sprint(objectAt(w.tree(t), "metadata")["finalizers"])
}

func (w write) byPerson() write {
	w.user, w.manager = "person", "kubectl-edit"
	return w
}

func TestABlindWebhookAddsOnceToEveryKindOfWrite(t *testing.T) {
	r := newReplica(t, testKey)
	stored := terraformWrite(configMap("")).next(t)
	dryRun, edit := terraformWrite(configMap("")), `{"data":{"a":"2"}}`
	dryRun.dryRun = true
	for name, c := range map[string]struct {
		w             write
		endsWithoutIt bool
	}{
		"a creation":        {terraformWrite(configMap("")), false},
		"a dry run":         {dryRun, true},
		"a wrapped update":  {stored.merged(t, edit).marked(t, record.MarkRelay), false},
		"an unrecorded one": {stored.merged(t, edit).marked(t, record.MarkUnrecorded), true},
		"a person's edit":   {stored.merged(t, edit).byPerson(), true},
	} {
		admitted, _ := r.admit(t, c.w, blind(t))
		assert.Equal(t, name, admitted.finalizers(t), "[f]")
		assert.Equal(t, name+", recorded", admitted.entries(t) == "added metadata.finalizers[=f] observed", name != "an unrecorded one")
		if c.endsWithoutIt {
			assert.Equal(t, name+", selfLink", admitted.selfLink(t), "")
		}
	}

	created, _ := r.admit(t, terraformWrite(configMap("")), blind(t))
	same := created.next(t)
	admitted, _ := r.admit(t, same.merged(t, `{"metadata":{"finalizers":null}}`), blind(t))
	assert.Equal(t, "a write that admission makes one that changes nothing", fmt.Sprint(admitted.tree(t)), fmt.Sprint(same.tree(t)))
}

func TestARepeatIsTakenOutWithoutASnapshot(t *testing.T) {
	r := newReplica(t, testKey)
	first := blind(t)(terraformWrite(configMap(""))).after(t, r.record)
	assert.Equal(t, "finalizers", blind(t)(first).after(t, r.record).finalizers(t), "[f]")
}

func TestNothingToStoreMeansNoSecondRound(t *testing.T) {
	r := newReplica(t, testKey)
	_, calls := r.admit(t, terraformWrite(configMap("")), idle)
	assert.Equal(t, "calls for a creation", calls, 1)
	_, calls = r.admit(t, recorded(t, r).merged(t, `{"data":{"b":"2"}}`), idle)
	assert.Equal(t, "calls for an update", calls, 1)

	r.observeOnly()
	stored := terraformWrite(configMap("")).next(t)
	for name, w := range map[string]write{"Terraform": terraformWrite(configMap("")), "a person": stored.byPerson()} {
		admitted, calls := r.admit(t, w, blind(t))
		assert.Equal(t, "calls while observing "+name, calls, 1)
		assert.Equal(t, "selfLink while observing "+name, admitted.selfLink(t) != "", name == "Terraform")
	}
}

func TestAnothersWriteKeepsAStaleRecord(t *testing.T) {
	r := newReplica(t, testKey)
	edit := recorded(t, r).merged(t, `{"data":{"a":"edited"}}`).byPerson()
	admitted, _ := r.admit(t, edit, idle)
	stored := admitted.tree(t)
	noted := tampering.Read(ownership.Managers(stored))
	before, _ := record.Decode(record.Text(stored))
	_, isNoted := noted.WriterOf(before.Entries[0])
	assert.Equal(t, "noted", isNoted, true)
	withoutManagers := func(object map[string]any) string {
		return fmt.Sprint(jsondiff.With(object, record.FieldPath("metadata", "managedFields"), nil))
	}
	assert.Equal(t, "the edit", withoutManagers(stored), withoutManagers(edit.tree(t)))

	// The value is the person's now, and the entry would hold again.
	admitted, _ = r.admit(t, admitted.next(t).merged(t, rewrite), idle)
	assert.Equal(t, "after the value is put back", admitted.entries(t), "")
}

func TestAStoredSelfLinkIsNoMark(t *testing.T) {
	r := newReplica(t, testKey)
	for stored, left := range map[string]string{string(record.MarkForget): "", snapshotPrefix + "AAAA": "", "/apis/own": "/apis/own"} {
		w := recorded(t, r).merged(t, `{"metadata":{"selfLink":"`+stored+`"}}`)
		w.old = w.object
		for name, w := range map[string]write{"Terraform": w, "a person": w.byPerson()} {
			admitted, _ := r.admit(t, w.merged(t, `{"metadata":{"annotations":null},"data":{"b":"2"}}`), idle)
			assert.Equal(t, stored+" sent back by "+name, admitted.entries(t), rewriteEntry)
			assert.Equal(t, stored+" left by "+name, admitted.selfLink(t), left)
		}
	}
}

func TestACreationCanAskForNoRecord(t *testing.T) {
	r := newReplica(t, testKey)
	create := terraformWrite(configMap(""))
	empty, _ := record.Encode(record.Record{Object: record.SubjectOf(create.tree(t))})
	admitted, _ := r.admit(t, create.withRecord(t, empty), blind(t))
	assert.Equal(t, "object", fmt.Sprint(admitted.tree(t)), fmt.Sprint(blind(t)(create).tree(t)))
}
