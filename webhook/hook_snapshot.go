package webhook

import (
	"time"

	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/recorder"
)

// maxCarrier is the longest review that a snapshot may be part of. It is the API
// server's limit on a request, and so the least that other webhooks accept.
const maxCarrier = 3 << 20

// snapshotHook is the first webhook.
type snapshotHook struct {
	keyring *keyring
}

// admit overwrites selfLink, so that nothing but a plain mark passes from a client to the record hook.
func (h *snapshotHook) admit(body []byte) (answer, outcome, error) {
	r, err := decodeRequest[outline](body)
	if err != nil {
		return answer{}, "", err
	}
	object, old, key := r.Object.fields, &r.OldObject.Metadata, h.keyring.keys()[0]
	submitted := record.Text(object)
	contents := envelope{
		TakenAt:         time.Now().Unix(),
		Mark:            plainMark(metadataText(object, "selfLink")),
		SubmittedRecord: record.Sum(submitted),
	}
	if stored := old.Annotations.Record; contents.Mark != "" && len(submitted) <= record.MaxSize && (stored == nil || *stored != submitted) {
		contents.SubmittedText = submitted
	}
	encrypted, err := encrypt(key, binding(&r.header, old.UID, old.ResourceVersion), contents, recorder.Snapshot(object, key))
	if err != nil {
		return answer{}, "", err
	}
	if len(encrypted) > maxSnapshot || len(body)+len(encrypted) > maxCarrier {
		return answer{uid: r.UID, patch: setSelfLink(object, string(contents.Mark))}, outcomeSkipped, nil
	}
	return answer{uid: r.UID, patch: setSelfLink(object, encrypted)}, outcomeSealed, nil
}

func (*snapshotHook) fallBack(r *request[outline, outline]) answer {
	a := answer{uid: r.UID}
	if selfLink := r.Object.Metadata.SelfLink; selfLink != nil && plainMark(*selfLink) == "" {
		a.patch = append(a.patch, remove(selfLinkPointer))
	}
	return a
}
