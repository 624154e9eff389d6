package webhook

import (
	"errors"
	"slices"

	"github.com/go-logr/logr"

	"github.com/hooktrail/hooktrail/internal/tampering"
	"github.com/hooktrail/hooktrail/internal/withheld"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/recorder"
)

// recordHook is the last webhook to change what is stored.
type recordHook struct {
	recorder    *recorder.Recorder
	observeOnly bool
	keyring     *keyring
	signer      *signer
	metrics     *metrics
	log         logr.Logger
}

func (h *recordHook) admit(body []byte) (answer, outcome, error) {
	r, err := decodeRequest[tree](body)
	if err != nil {
		return answer{}, "", err
	}
	c := newCall(r, len(body), h.keyring.keys())
	h.signer.equip(&c.write)
	result, err := h.recorder.Record(c.write)
	if errors.Is(err, recorder.ErrNoMetadata) {
		err = errMalformed
	}
	if err != nil {
		return answer{}, "", err
	}
	if c.lost != nil && !r.DryRun && (result.ByTerraform || !h.observeOnly) {
		h.metrics.lostSnapshots.WithLabelValues(c.lost.Error()).Inc()
		h.log.V(1).Info("Lost a snapshot", append(r.logValues(), "reason", c.lost.Error())...)
	}
	a := h.report(&r.header, result, c.isSecondRound())

	annotation, end := h.annotation(c, result)
	patch := setRecord(r.Object.fields, annotation)
	// A later release's notes stay with its record.
	if !h.observeOnly && !errors.Is(result.Damaged, record.ErrUnknownVersion) {
		patch = slices.Concat(patch, ownRecordKey(r.Object.fields, result.ClaimIn), setNotes(r.Object.fields,
			note{tampering.Manager, tampering.Note(result.Tampered)}, note{withheld.Manager, withheld.Note(result.WithheldRecord)}))
	}
	a.patch = slices.Concat(c.repeats, patch, h.selfLinkPatch(c, result, annotation, len(patch) > 0))
	return a, end, nil
}

// annotation returns the record that the object is to have.
func (h *recordHook) annotation(c *call, result recorder.Result) (string, outcome) {
	has, stored := record.Text(c.Object.fields), record.Text(c.write.Old)
	switch {
	case h.observeOnly && (result.KeptCopy || mayPassUnchecked(&c.header, has, stored)):
		return has, outcomeObserved
	case h.observeOnly:
		return "", outcomeObserved
	case result.Withheld:
		return result.Annotation, outcomeWithheld
	case result.Annotation == stored:
		return stored, outcomeUnchanged
	case c.knowsFirstRound() && has != "" && len(has) <= len(result.Annotation) && len(has)+len(result.Annotation) > record.MaxSize:
		// An audit event has no room for two such patches. The first round's record hides no drift either.
		return has, outcomeRecorded
	}
	return result.Annotation, outcomeRecorded
}

// selfLinkPatch says what becomes of the snapshot. Any patch in the first round has IfNeeded
// webhooks called again, so there is none without need, and a second round must know the first.
func (h *recordHook) selfLinkPatch(c *call, result recorder.Result, annotation string, patchesRecord bool) []operation {
	mustClear := c.mustClear(result, annotation)
	switch {
	case c.knowsFirstRound():
		return c.clear() // There is no third round.
	case mustClear && c.clear() == nil:
		return nil // This may be a second round, in which a new selfLink would stay.
	case !mustClear && !patchesRecord:
		return nil
	}
	firstRound, isMutated := c.mutations()
	switch {
	case !mustClear && isMutated:
		return c.carry(snapshotPrefix, firstRound, len(annotation)+len(result.WithheldRecord))
	case !mustClear, h.observeOnly && isMutated && !patchesRecord:
		return nil
	case isMutated || c.write.Mark != "" && patchesRecord:
		if patch := c.carry(reinvokePrefix, firstRound, len(annotation)+len(result.WithheldRecord)); patch != nil {
			return patch
		}
	}
	return c.clear()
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
