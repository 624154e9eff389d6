package recorder_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/hooktrail/hooktrail/record"
)

// isUndoable is false if admission has changed an argument, of which the record keeps no digest.
func isUndoable(t failer, stored map[string]any) bool {
	return !slices.ContainsFunc(recordOf(t, stored).Entries, func(e record.Entry) bool { return e.Op != record.Added && e.Was == "" })
}

func TestNoDigestOfAReplacedArgumentIsLeft(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const password = "--password=hunter2"
		submitted := anyWidget(t)
		args := []any{"serve", password}
		holder := map[string]any{"name": "app", rapid.SampledFrom([]string{"args", "command", "env"}).Draw(t, "field"): args}
		submitted = merge(submitted, map[string]any{"spec": map[string]any{"containers": []any{holder}}})
		admitted := patched(t, nil, strings.ReplaceAll(text(mutated(t, submitted)), password, "--password-file"))
		stored := record.Text(store(t, relay, nil, submitted, admitted))
		for _, value := range []any{password, args, holder, []any{holder}} {
			if strings.Contains(stored, record.Sum(value)) || strings.Contains(stored, record.ExactSum(value)) {
				t.Fatalf("a digest of %s is in %s", text(value), stored)
			}
		}
	})
}

func TestUndoingTheRecordGivesTheSubmittedObject(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		submitted := anyWidget(t)
		stored := store(t, relay, nil, submitted, mutated(t, submitted))
		if seen := undo(t, stored, submitted).Visible; isUndoable(t, stored) && text(seen) != text(submitted) {
			t.Fatalf("stored    %s\nsubmitted %s\nseen      %s", text(stored), text(submitted), text(seen))
		}
	})
}

func TestAPersonsEditIsNeverExplained(t *testing.T) {
	const marker = "by hand"
	rapid.Check(t, func(t *rapid.T) {
		submitted := anyWidget(t)
		old := store(t, relay, nil, submitted, mutated(t, submitted))
		byHand := edited(t, old, marker)
		// A webhook that touches up the person's value must not get it recorded.
		touchedUp := patched(t, nil, strings.ReplaceAll(text(byHand), marker, "mirror/"+marker))
		recorded := store(t, person, old, byHand, byHand)
		unseenThenWritten := store(t, controller, byHand, byHand, byHand)
		for situation, stored := range map[string]map[string]any{
			"recorded":                   recorded,
			"recorded and rewritten":     store(t, person, old, byHand, touchedUp),
			"rewritten by a later write": store(t, controller, recorded, recorded, annotated(touchedUp, record.Text(recorded))),
			"with the snapshot lost":     store(t, person, old, nil, byHand),
			"while the recorder's down":  byHand,
			"and then written again":     unseenThenWritten,
		} {
			if seen := undo(t, stored, submitted).Visible; !strings.Contains(text(seen), marker) {
				t.Fatalf("%s, the edit is hidden:\nstored %s\nseen   %s", situation, text(stored), text(seen))
			}
		}
	})
}

func TestAnEditedInjectionStaysListedUntilTerraformWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		submitted := anyWidget(t)
		old := store(t, relay, nil, submitted, mutated(t, submitted))
		byHand := edited(t, old, "by hand")
		recorded := store(t, person, old, byHand, byHand)
		labelled := patched(t, recorded, "{metadata: {labels: {new: label}}}")
		rewritten := recordOf(t, store(t, controller, recorded, labelled, labelled))
		for _, f := range recordOf(t, old).Check(byHand, nil) {
			isSame := func(e record.Entry) bool { return e.Op == f.Op && e.Digest == f.Digest && e.Was == f.Was }
			isListed := slices.ContainsFunc(rewritten.Tampered, func(kept record.Tampering) bool { return isSame(kept.Entry) })
			if f.State == record.Differs && f.Op == record.Added && !isListed && !slices.ContainsFunc(rewritten.Entries, isSame) {
				t.Fatalf("%s has vanished:\nold  %s\nnew  %s\nkept %s", f.ID(), text(old), text(byHand), text(rewritten))
			}
		}
		if left := recordOf(t, store(t, relay, recorded, recorded, recorded)).Tampered; len(left) > 0 {
			t.Fatalf("after Terraform's write: %s", text(left))
		}
	})
}

func TestAnyEditOfTerraformsPartShows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		submitted := anyWidget(t)
		old := store(t, relay, nil, submitted, patched(t, submitted, "{spec: {injected: [{name: proxy}]}}"))
		byHand := edited(t, submitted, nil)
		stored := annotated(patched(t, byHand, "{spec: {injected: [{name: proxy}]}}"), record.Text(old))
		if seen := undo(t, store(t, person, old, stored, stored), submitted).Visible; text(seen) != text(byHand) {
			t.Fatalf("edited %s\nseen   %s", text(byHand), text(seen))
		}
	})
}

func TestRecordingTwiceChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		submitted := anyWidget(t)
		admitted := mutated(t, submitted)
		old := store(t, relay, nil, submitted, admitted)
		for situation, stored := range map[string]map[string]any{
			"the same creation":          store(t, relay, nil, submitted, admitted),
			"an empty write by a person": store(t, person, old, old, old),
			"an empty write of its own":  store(t, relay, old, old, old),
			"a lost snapshot":            store(t, controller, old, nil, old),
		} {
			if record.Text(stored) != record.Text(old) {
				t.Fatalf("%s changes the record\nfrom %s\nto   %s", situation, record.Text(old), record.Text(stored))
			}
		}
	})
}

func TestApplyingAgainStillConverges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		submitted := anyWidget(t)
		admitted := mutated(t, submitted)
		stored := store(t, relay, store(t, relay, nil, submitted, admitted), submitted, admitted)
		if seen := undo(t, stored, submitted).Visible; isUndoable(t, stored) && text(seen) != text(submitted) {
			t.Fatalf("stored    %s\nsubmitted %s\nseen      %s", text(stored), text(submitted), text(seen))
		}
	})
}
