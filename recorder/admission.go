package recorder

import "github.com/hooktrail/hooktrail/record"

// admission is the author of what webhooks, plugins and policies do.
type admission struct{ evidence record.Evidence }

func (a admission) attribute(change) (record.Entry, bool) {
	return record.Entry{By: record.Webhook, Evidence: a.evidence}, true
}

func (admission) causesDrift() bool { return false }

// unrecorded is an author whose changes are neither recorded nor drift.
type unrecorded struct{}

func (unrecorded) attribute(change) (record.Entry, bool) { return record.Entry{}, false }

func (unrecorded) causesDrift() bool { return false }
