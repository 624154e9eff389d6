package recorder

import "github.com/hooktrail/hooktrail/record"

// admission is the author of what webhooks, plugins and policies do.
type admission struct {
	evidence record.Evidence
	// additionsOnly is for others' writes to a Secret. Its entries have no digest of
	// the replaced value, so a reader could not tell whether a webhook rewrote
	// Terraform's value or a person's.
	additionsOnly bool
}

func (a admission) attribute(c change) (record.Entry, bool) {
	return record.Entry{By: record.Webhook, Evidence: a.evidence}, !a.additionsOnly || c.before == nil || c.existing != nil
}

func (admission) causesDrift() bool { return false }

// unrecorded is an author whose changes are neither recorded nor drift.
type unrecorded struct{}

func (unrecorded) attribute(change) (record.Entry, bool) { return record.Entry{}, false }

func (unrecorded) causesDrift() bool { return false }
