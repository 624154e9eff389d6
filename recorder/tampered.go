package recorder

import (
	"slices"

	"github.com/hooktrail/hooktrail/internal/tampering"
	"github.com/hooktrail/hooktrail/record"
)

// tamperedAfter lists the injections that have been edited or deleted since Terraform's last write.
func (r *Recorder) tamperedAfter(w Write, who writer, stored record.Record, staged staged) []record.Tampering {
	if who.isTerraform {
		return nil
	}
	tampered := slices.Clone(stored.Tampered)
	noted := tampering.Read(who.before)
	for _, e := range staged.outdated {
		user, isNoted := noted.WriterOf(e)
		if isNoted || !tampering.IsSuperseded(tampering.Owners(e, w.Old, who.before), func(name string) bool { return r.isTerraform(who, name) }) {
			tampered = append(tampered, record.Tampering{Entry: e, Writer: user})
		}
	}
	for _, e := range staged.edited {
		tampered = append(tampered, record.Tampering{Entry: e, Writer: w.User})
	}
	if len(tampered) == 0 {
		return nil
	}
	holding, listed := map[string]record.Entry{}, map[string]bool{}
	for _, e := range staged.entries {
		holding[e.ID()] = e
	}
	// An element without a key has another name in each version, so any new one in its list stands for it.
	isRenewed := map[string]bool{}
	for _, e := range staged.injected {
		isRenewed[listOf(e)] = e.List != ""
	}
	return slices.DeleteFunc(tampered, func(t record.Tampering) bool {
		// An addition that was made again is wholly its injector's. A new rewrite may be one of the person's value.
		now, holds := holding[t.ID()]
		isRepaired := holds && (t.Op == record.Added || now.Digest == t.Digest && now.Was == t.Was)
		if t.List != "" {
			isRepaired = holds && now.Exact == t.Exact || isRenewed[listOf(t.Entry)]
		}
		isRepeat := listed[t.ID()]
		listed[t.ID()] = true
		return isRepaired || isRepeat
	})
}

// toNote returns the tampered injections that an unchanged record lists as if they held. A write that changes nothing gets no new note.
func toNote(tampered []record.Tampering, entries []record.Entry, who writer, isChange bool) []record.Tampering {
	if len(tampered) == 0 {
		return nil
	}
	digests, noted := map[string]string{}, tampering.Read(who.before)
	for _, e := range entries {
		digests[e.ID()] = e.Digest
	}
	return slices.DeleteFunc(slices.Clone(tampered), func(t record.Tampering) bool {
		digest, isListed := digests[t.ID()]
		_, isNoted := noted.WriterOf(t.Entry)
		return !isListed || digest != t.Digest || !isChange && !isNoted
	})
}

// withoutForgotten returns the tampered injections that the submitted record still has.
func withoutForgotten(tampered []record.Tampering, submitted record.Record) []record.Tampering {
	return slices.DeleteFunc(slices.Clone(tampered), func(t record.Tampering) bool {
		return !slices.ContainsFunc(submitted.Tampered, func(kept record.Tampering) bool { return kept.ID() == t.ID() })
	})
}
