package webhook

import (
	"cmp"
	"time"

	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/recorder"
)

// snapshotHook is the first webhook.
type snapshotHook struct {
	recorder    *recorder.Recorder
	observeOnly bool
	keyring     *keyring
}

// admit overwrites selfLink, so that nothing but a plain mark passes from a client to the record hook.
func (h *snapshotHook) admit(body []byte) (answer, outcome, error) {
	r, err := decodeRequest[outline](body)
	if err != nil {
		return answer{}, "", err
	}
	object, old, key := r.Object.fields, &r.OldObject.Metadata, h.keyring.keys()[0]
	submitted := record.Text(object)
	e := envelope{
		TakenAt:         time.Now().Unix(),
		Mark:            markOf(&r.header, object, old.selfLink()),
		SubmittedRecord: record.Sum(submitted),
		Snapshot:        tree{fields: recorder.Snapshot(object, key)},
	}
	if stored := old.Annotations.Record; e.Mark != "" && len(submitted) <= record.MaxSize && (stored == nil || *stored != submitted) {
		e.SubmittedText = submitted
	}
	// Another writer's snapshot must be removed again, and the patch for that would start a second round.
	if h.observeOnly && !h.isTerraforms(body, e, key) {
		return answer{uid: r.UID, patch: setSelfLink(object, foreign(old.selfLink()))}, outcomeObserved, nil
	}
	sealed, err := e.seal(key, binding(&r.header, old.UID, old.ResourceVersion), roomIn(len(body)))
	if err != nil {
		return answer{}, "", err
	}
	if sealed == "" {
		return answer{uid: r.UID, patch: setSelfLink(object, cmp.Or(string(e.Mark), foreign(old.selfLink())))}, outcomeSkipped, nil
	}
	return answer{uid: r.UID, patch: setSelfLink(object, snapshotPrefix+sealed)}, outcomeSealed, nil
}

func (h *snapshotHook) isTerraforms(body []byte, e envelope, key []byte) bool {
	r, err := decodeRequest[tree](body)
	if err != nil {
		return false
	}
	write := writeOf(r, len(body))
	write.Snapshot, write.Mark, write.Key = e.Snapshot.fields, e.Mark, key
	return h.recorder.IsTerraforms(write)
}

func (*snapshotHook) fallBack(r *request[outline, outline]) answer {
	a := answer{uid: r.UID}
	if selfLink := r.Object.Metadata.SelfLink; selfLink != nil && plainMark(*selfLink) == "" {
		a.patch = append(a.patch, remove(selfLinkPointer))
	}
	return a
}
