package webhook

import (
	"errors"
	"time"

	"github.com/go-logr/logr"

	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/recorder"
)

// recordHook is the last webhook.
type recordHook struct {
	recorder    *recorder.Recorder
	observeOnly bool
	keyring     *keyring
	metrics     *metrics
	log         logr.Logger
}

func (h *recordHook) admit(body []byte) (answer, outcome, error) {
	r, err := decodeRequest[tree](body)
	if err != nil {
		return answer{}, "", err
	}
	object, old := r.Object.fields, r.OldObject.fields
	write, secondRound := h.writeOf(r)
	result, err := h.recorder.Record(write)
	if errors.Is(err, recorder.ErrNoMetadata) {
		err = errMalformed
	}
	if err != nil {
		return answer{}, "", err
	}
	a := h.report(&r.header, result, secondRound)

	stored := record.Text(old)
	if h.observeOnly {
		if !mayPassUnchecked(&r.header, record.Text(object), stored) {
			a.patch = setRecord(object, "")
		}
		a.patch = append(a.patch, setSelfLink(object, "")...)
		return a, outcomeObserved, nil
	}
	a.patch = append(setRecord(object, result.Annotation), ownRecordKey(object, result.ClaimIn)...)
	// A snapshot that stays lets a second round work the record out afresh, and storage wipes it.
	// But a dry run would return it, and it would make a write that changes nothing look like a change.
	// A marked dry run is our own, and needs its mark in the second round. So does an update by
	// the relay, which would otherwise be taken for plain Terraform's.
	if r.DryRun && write.Mark == "" || result.Annotation == stored && !result.RelayChanged {
		a.patch = append(a.patch, setSelfLink(object, "")...)
	}
	switch {
	case result.Withheld:
		return a, outcomeWithheld, nil
	case result.Annotation == stored:
		return a, outcomeUnchanged, nil
	}
	return a, outcomeRecorded, nil
}

// writeOf opens the request's snapshot. secondRound is true if the object already holds this request's own record.
func (h *recordHook) writeOf(r *request[tree, tree]) (write recorder.Write, secondRound bool) {
	object, old, keys := r.Object.fields, r.OldObject.fields, h.keyring.keys()
	selfLink := metadataText(object, "selfLink")
	write = recorder.Write{
		Old: old, Admitted: object, Size: r.Object.size,
		User: r.UserInfo.Username, Groups: r.UserInfo.Groups,
		FieldManager: r.Options.FieldManager, Subresource: r.SubResource,
		Mark: plainMark(selfLink), Key: keys[0],
	}
	boundTo := binding(&r.header, metadataText(old, "uid"), metadataText(old, "resourceVersion"))
	snapshot, err := decrypt(keys, boundTo, selfLink, time.Now())
	if err != nil {
		if !r.DryRun {
			h.metrics.lostSnapshots.WithLabelValues(err.Error()).Inc()
			h.log.V(1).Info("Lost a snapshot", append(r.logValues(), "reason", err.Error())...)
		}
		return write, false
	}
	write.Snapshot, write.Mark, write.Key = snapshot.Snapshot.fields, snapshot.Mark, snapshot.key
	if write.Mark != "" {
		write.SubmittedRecord = snapshot.submittedRecord(record.Text(old))
	}
	// The snapshot has been read, and would take from the record's room although it is never stored.
	write.Size -= len(selfLink)
	text := record.Text(object)
	return write, text != "" && record.Sum(text) != snapshot.SubmittedRecord
}

func (*recordHook) fallBack(r *request[outline, outline]) answer {
	a := answer{uid: r.UID, warnings: []string{"hooktrail could not record this write, so what webhooks changed shows in Terraform's plans"}}
	var stored string
	if text := r.OldObject.Metadata.Annotations.Record; text != nil {
		stored = *text
	}
	if submitted := r.Object.Metadata.Annotations.Record; submitted != nil && !mayPassUnchecked(&r.header, *submitted, stored) {
		a.patch = append(a.patch, remove(recordPointer))
	}
	if r.Object.Metadata.SelfLink != nil {
		a.patch = append(a.patch, remove(selfLinkPointer))
	}
	return a
}

// mayPassUnchecked reports whether a submitted record is safe to store as it is.
// The stored one is, because readers check its digests; but they cannot check a Secret's seals.
func mayPassUnchecked(h *header, submitted, stored string) bool {
	return submitted == stored && (h.Resource.Group != "" || h.Resource.Resource != "secrets")
}
