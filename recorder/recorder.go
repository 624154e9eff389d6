// Package recorder works out an object's record from one write. It does no I/O.
//
// A write takes the object through three stages: the writer's own change, what
// was added before the first webhook, and what the webhooks did. The stored
// entries are put into a tree that mirrors the old object. Each stage compares two
// versions of the object, moves the entries with their fields, drops those that no
// longer apply and adds its own. The tree that is left is the new record.
//
// Drift is a change by somebody who is neither Terraform, admission nor a controller
// that the policy knows. It is never recorded, so that it shows in a plan.
package recorder

import (
	"crypto/ed25519"
	"errors"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// Recorder applies one policy. It is safe for concurrent use.
type Recorder struct {
	policy Policy
	rules  []rule
}

// New checks a policy and returns its recorder.
func New(policy Policy) (*Recorder, error) {
	rules, err := compileRules(policy)
	if err != nil {
		return nil, err
	}
	return &Recorder{policy: policy, rules: rules}, nil
}

// Write is one request as the last webhook sees it. Objects are JSON trees,
// decoded alike, and are not modified.
type Write struct {
	// Old is the stored object, or nil on creation.
	Old map[string]any
	// Snapshot is what [Snapshot] returned to the first webhook, or nil if that was lost.
	Snapshot map[string]any
	// Admitted is the object after everybody else's webhooks.
	Admitted map[string]any
	// Size is the length of Admitted as JSON.
	Size int
	// ReviewSize is the length of the whole admission review, or 0 if that is not known.
	ReviewSize int

	User   string
	Groups []string
	// FieldManager is the one in the request's options, if any.
	FieldManager string
	// Subresource is "" for the object itself.
	Subresource string
	// Mark is what the client put in metadata.selfLink.
	Mark record.Mark
	// SubmittedRecord is the record annotation as the client sent it, before webhooks
	// or a first round of the recorder changed it. If it is nil, Admitted's is used.
	SubmittedRecord *string
	// Key is the one that was given to [Snapshot].
	Key []byte
	// SigningKey signs the record. Without one, the record hides nothing by itself.
	SigningKey ed25519.PrivateKey
	// TrustedKeys verify the stored record. The entries of any other are carried over, marked as unverified.
	TrustedKeys []ed25519.PublicKey
}

// stored returns the record of the old object.
func (w Write) stored() (record.Record, error) {
	r, err := record.DecodeVerified(record.SubjectOf(w.Admitted), record.Text(w.Old), w.TrustedKeys)
	for i := range r.Entries {
		// A recorder that signs nothing vouches for nothing, and a mark would only change the record for no reason.
		r.Entries[i].Unverified = r.Entries[i].Unverified && w.SigningKey != nil
	}
	return r, err
}

func (w Write) isRelays() bool { return w.Mark == record.MarkRelay || w.Mark == record.MarkUnrecorded }

// Result says what to store and what to report.
type Result struct {
	// Annotation is the value that the record annotation must have, or "" if it must be absent.
	Annotation string
	// Injected lists what this write brought, whether or not it is stored.
	Injected []record.Entry
	// Omitted counts entries for which the object has no room.
	Omitted int
	// Withheld is true if the record was left as it is for plain Terraform's sake.
	Withheld bool
	// WithheldRecord tells audits how Annotation departs from the true record for that reason, or is "".
	WithheldRecord string
	// ByTerraform is true if the write is by one of the policy's managers.
	ByTerraform bool
	// Changed is true if the write creates the object, or changes something that a record can describe.
	Changed bool
	// KeptCopy is true if Annotation is the record of another object, which means nothing here.
	KeptCopy bool
	// Refused is true if the writer asked to adopt entries and may not.
	Refused bool
	// Damaged says why the stored record was not carried over, if it was unreadable.
	Damaged error
	// ClaimIn, unless it is [record.NoIndex], is the managedFields entry to whose
	// annotations the record's key must be added. That tells later writes that
	// the object's Terraform honours records, in a way that no plan shows.
	ClaimIn int
	// Tampered are the entries of Annotation and WithheldRecord that no longer match, where the record was left as it is.
	Tampered []record.Tampering
}

// ErrNoMetadata means that the admitted object is not one that can hold a record.
var ErrNoMetadata = errors.New("the object has no kind or no metadata")

// Record returns the record that the admitted object should carry. A submitted
// record counts only on a marked write. It can add entries with [record.MarkAdopt],
// and drop stored ones with [record.MarkForget] or [record.MarkRelay].
func (r *Recorder) Record(w Write) (Result, error) {
	subject := record.SubjectOf(w.Admitted)
	if _, hasMetadata := w.Admitted["metadata"].(map[string]any); !hasMetadata || subject.Kind == "" {
		return Result{}, ErrNoMetadata
	}
	result := Result{ClaimIn: record.NoIndex}
	stored, err := w.stored()
	if errors.Is(err, record.ErrUnknownVersion) {
		// During a rollback or a rolling upgrade, a later release's record is left as it is.
		result.Annotation, result.Damaged = keepIfRoom(record.Text(w.Old), w), err
		return result, nil
	}
	result.Damaged = err
	who := r.identify(w, stored.Manager)
	old, admitted := Snapshot(w.Old, w.Key), Snapshot(w.Admitted, w.Key)
	result.ByTerraform, result.Changed = who.isTerraform, w.Old == nil || !jsondiff.Equal(old, admitted)
	if result.KeptCopy = who.keepsCopy(w, subject, stored.Version != 0); result.KeptCopy {
		result.Annotation = record.Text(w.Admitted)
		return result, nil
	}

	next := record.Record{Object: subject, Manager: who.unlistedManager}
	if stored.Version != 0 {
		next.Object = stored.Object
		if who.isTerraform {
			next.Object.APIVersion = subject.APIVersion
		}
	}
	switch w.Mark {
	case record.MarkRelay:
		stored.Entries = withoutTakenOver(stored.Entries, w)
	case record.MarkForget:
		submitted := w.submitted()
		stored.Entries, stored.Tampered = forget(stored.Entries, submitted), withoutForgotten(stored.Tampered, submitted)
		if len(stored.Entries)+len(stored.Tampered) == 0 {
			return result, nil
		}
	case record.MarkAdopt:
		if result.Refused = !r.policy.Adopters.include(w.User, w.Groups); !result.Refused {
			stored.Entries = withAdopted(stored.Entries, w, next.Object)
		}
	}
	staged := r.runStages(w, who, next.Object, stored.Entries, old, admitted)
	next.Entries, next.Tampered, result.Injected = staged.entries, r.tamperedAfter(w, who, stored, staged), staged.injected
	advance := func(entries []record.Entry) []record.Entry {
		return r.runStages(w, who, next.Object, entries, old, admitted).entries
	}

	adopting := w.Mark == record.MarkAdopt && !result.Refused
	storage := r.storage(w, who, subject, stored.Version != 0 || adopting || overwritesAnnotation(result.Injected))
	// A validator may let this writer change nothing in metadata but its own keys.
	if storage == storeNew && !who.isTerraform && w.Mark == "" && stored.Version != 0 && onlyPrunes(stored.Entries, next.Entries, w.Admitted) {
		result.Annotation, result.Tampered = keepIfRoom(record.Text(w.Old), w), toNote(next.Tampered, stored.Entries, who, result.Changed)
		return withWithheld(result, w, who, next, advance)
	}
	if storage == storeOld && losesSeal(stored.Entries, next.Entries) {
		storage = storeNew
	}
	switch storage {
	case storeNothing:
		result.Withheld = len(next.Entries) > 0
	case storeOld:
		result.Annotation, result.Tampered = keepIfRoom(record.Text(w.Old), w), toNote(next.Tampered, stored.Entries, who, result.Changed)
		result.Withheld = len(result.Injected) > 0
	case storeNew:
		if !who.isTerraform {
			next.Omitted = stored.Omitted
		}
		result.ClaimIn = who.recordKeyOwner(w)
		if result.Annotation, result.Omitted, err = w.signedWithin(next, room(w)); err != nil {
			return result, err
		}
	}
	return withWithheld(result, w, who, next, advance)
}
