package resources

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/hooktrail/hooktrail/provider/internal/wire"
	"github.com/hooktrail/hooktrail/record"
	"github.com/hooktrail/hooktrail/record/overlay"
)

// entriesOf returns the entries of the object's own record. It returns none for
// a record that cannot be read, and says so on a refresh.
func (c *call) entriesOf(text string, subject record.Subject) []record.Entry {
	// No webhook is called for that group, so nothing guards a record there.
	if subject.Group() == "admissionregistration.k8s.io" {
		return nil
	}
	r, err := record.DecodeFor(subject, text)
	if c.method == wire.Read && err != nil {
		c.warn("hooktrail hides nothing on "+subject.String(), fmt.Sprintf("Its annotation %s cannot be read: %v.", record.Annotation, err))
	}
	if c.method == wire.Read && r.Omitted > 0 {
		c.warn("The record of "+subject.String()+" is incomplete",
			fmt.Sprintf("The object has no room for %d of its entries, so those injected fields show as differences.", r.Omitted))
	}
	return r.Entries
}

func check(entries []record.Entry, object map[string]any, view record.View) []record.Finding {
	return record.Record{Entries: entries}.Check(object, view)
}

// refusesChange matches the API server's complaints about fields that cannot be updated.
var refusesChange = regexp.MustCompile(`(?i)immutable|may not change|may not be changed|Forbidden: .*updates? `)

// applyKeeping sends an update in which the hidden changes that keep accepts are
// laid back on. For the rest it sends the configuration's values, so that admission
// decides on them again. If the API server refuses that, because a field that was
// rewritten at creation cannot change, it sends the update with everything kept.
func (c *call) applyKeeping(hidden []record.Finding, keep overlay.Keep,
	request func(keep overlay.Keep) (wire.Message, error),
) error {
	send := func(keep overlay.Keep) error {
		message, err := request(keep)
		if err != nil {
			return err
		}
		return c.forward(message)
	}
	if err := send(keep); err != nil || !refusesChange.MatchString(c.errors()) {
		return err
	}
	if !slices.ContainsFunc(hidden, func(h record.Finding) bool { return h.Op != record.Added && !keep(h) }) {
		return nil
	}
	return send(func(h record.Finding) bool { return h.Op != record.Added || keep(h) })
}

// refuse fails an update whose object cannot be read. Sent blindly, it could
// destroy injections or patch the wrong element.
func (c *call) refuse(request wire.Message, cause error) {
	c.answered, c.refused = true, true
	c.response = wire.Message{}.
		With(wire.ApplyNewState, request.Get(wire.ApplyPriorState)).
		With(wire.ApplyNewPrivate, request.Get(wire.ApplyPlannedPrivate)).
		With(wire.ApplyNewIdentity, request.Get(wire.ApplyPlannedIdentity))
	c.report(wire.Error, "The object could not be read, and was not updated",
		fmt.Sprintf("hooktrail reads an object before an update, to keep what was injected into it. The cause: %v", cause))
}
