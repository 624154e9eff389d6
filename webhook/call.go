package webhook

import (
	"time"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/recorder"
)

// call is one call of the record hook, with what earlier calls have told it.
type call struct {
	*request[tree, tree]
	write    recorder.Write
	envelope envelope
	boundTo  []byte
	// lost says why there is no envelope.
	lost error
	// repeats is the patch from the request's object to write.Admitted.
	repeats []operation
}

func writeOf(r *request[tree, tree], reviewLength int) recorder.Write {
	// The snapshot would take from the record's room, although it is not stored.
	carried := len(metadataText(r.Object.fields, "selfLink"))
	return recorder.Write{
		Old: r.OldObject.fields, Admitted: r.Object.fields, Size: r.Object.size - carried, ReviewSize: reviewLength - carried,
		User: r.UserInfo.Username, Groups: r.UserInfo.Groups, FieldManager: r.Options.FieldManager, Subresource: r.SubResource,
	}
}

func newCall(r *request[tree, tree], reviewLength int, keys [][]byte) *call {
	object, old := r.Object.fields, r.OldObject.fields
	c := &call{request: r, write: writeOf(r, reviewLength), boundTo: binding(&r.header, metadataText(old, "uid"), metadataText(old, "resourceVersion"))}
	if c.envelope, c.write.Key, c.lost = open(keys, c.boundTo, metadataText(object, "selfLink"), time.Now()); c.lost != nil {
		c.envelope = envelope{TakenAt: time.Now().Unix(), Mark: markOf(&r.header, object, metadataText(old, "selfLink"))}
		c.write.Key = keys[0]
	}
	if c.write.Mark = c.envelope.Mark; c.write.Mark != "" {
		c.write.SubmittedRecord = c.envelope.submittedRecord(record.Text(old))
	}
	if first := c.envelope.FirstRound.fields; first != nil {
		admitted := c.snapshotOf(object)
		c.write.Admitted, c.repeats = withoutRepeats(rounds{c.submitted(admitted), unfold(first, admitted)}, object)
	}
	// A fold that a webhook has changed is like a lost snapshot: the change counts as the writer's.
	if c.write.Snapshot = c.envelope.Snapshot.fields; hasFold(c.write.Snapshot) {
		c.write.Snapshot = asObject(unfold(c.write.Snapshot, c.snapshotOf(c.write.Admitted), c.snapshotOf(old)))
	}
	return c
}

func (c *call) snapshotOf(object map[string]any) map[string]any {
	return recorder.Snapshot(object, c.write.Key)
}

// submitted returns the snapshot in which to look for what webhooks added. Where that is not known, it is the stored object's.
func (c *call) submitted(admitted map[string]any) map[string]any {
	switch snapshot := c.envelope.Snapshot.fields; {
	case snapshot == nil:
		return c.snapshotOf(c.write.Old)
	case hasFold(snapshot):
		return asObject(unfold(snapshot, c.snapshotOf(c.write.Old), admitted))
	default:
		return snapshot
	}
}

// isSecondRound reports whether the record hook has seen this write before.
func (c *call) isSecondRound() bool {
	text := record.Text(c.Object.fields)
	return c.knowsFirstRound() || c.lost == nil && text != "" && record.Sum(text) != c.envelope.SubmittedRecord
}

func (c *call) knowsFirstRound() bool { return c.envelope.FirstRound.fields != nil }

// mutations reports whether webhooks may have changed the object, and returns what a second round needs to know of that.
func (c *call) mutations() (firstRound map[string]any, isMutated bool) {
	admitted := c.snapshotOf(c.write.Admitted)
	submitted := c.submitted(admitted)
	if firstRound = changedParts(submitted, admitted); firstRound == nil {
		firstRound = map[string]any{}
	}
	return firstRound, !jsondiff.Equal(submitted, admitted)
}

// mustClear reports whether the write must end without our selfLink. On Terraform's own, storage wipes it in time.
func (c *call) mustClear(result recorder.Result, annotation string) bool {
	switch {
	case !result.ByTerraform, c.write.Mark == record.MarkUnrecorded:
		return true // A validator may refuse it.
	case metadataText(c.write.Old, "selfLink") != "":
		return true // This server stores it.
	case c.DryRun && c.write.Mark == "":
		return true // It would be in the answer.
	}
	// It would make a write that changes nothing look like a change.
	return !result.Changed && annotation == record.Text(c.write.Old)
}

// clear returns the patch that takes our selfLink out, and gives back one that an aggregated server had stored.
func (c *call) clear() []operation {
	return setSelfLink(c.Object.fields, foreign(metadataText(c.write.Old, "selfLink")))
}

// carry returns the patch that hands the first round on to a second, or nil if there is no room.
func (c *call) carry(prefix string, firstRound map[string]any, recordLength int) []operation {
	e := c.envelope
	e.FirstRound.fields = firstRound
	// A long record leaves less of the audit event.
	sealed, err := e.seal(c.write.Key, c.boundTo, min(roomIn(c.write.ReviewSize), maxSealed-recordLength/5))
	if err != nil || sealed == "" {
		return nil
	}
	return setSelfLink(c.Object.fields, prefix+sealed)
}
