package injection

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/hooktrail/hooktrail/internal/denial"
	"github.com/hooktrail/hooktrail/internal/dryrun"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
)

// Question asks whether admission would make some injections today.
type Question struct {
	About []*jsondiff.Change
	// Without returns the object to send as an update that leaves out some of them.
	Without func(leftOut map[*jsondiff.Change]bool) map[string]any
	// Bare is the object to send as a new one.
	Bare map[string]any
}

// Inquiry is the dry runs that answer one question.
type Inquiry struct {
	// Updated is the dry run of an update, or nil if the cluster accepts none. Refusal then says why.
	Updated *dryrun.Run
	Refusal error
	// Created returns the dry run of a creation, which is sent when it is first needed.
	Created func() (*dryrun.Run, error)
	leftOut map[*jsondiff.Change]bool
}

// Verdict is what admission would do today in the place of an injection.
type Verdict struct {
	Outcome dryrun.Outcome
	// By is the dry run that acted there, and Made is what it did. Both are nil if none did.
	By   *dryrun.Run
	Made *jsondiff.Change
	// Doubt is the error of a dry run that might have made the injection.
	Doubt error
}

// Ask makes a dry run of the update without as many of the injections as the cluster allows.
// It refuses an update that lacks an immutable injection, or one that a policy requires.
func Ask(series *dryrun.Series, q Question) *Inquiry {
	in := &Inquiry{Created: sync.OnceValues(func() (*dryrun.Run, error) { return series.Create(q.Bare) }), leftOut: map[*jsondiff.Change]bool{}}
	leaveOut := func(more ...*jsondiff.Change) error {
		leftOut := maps.Clone(in.leftOut)
		for _, c := range more {
			leftOut[c] = true
		}
		run, err := series.Update(q.Without(leftOut))
		if err == nil {
			in.Updated, in.leftOut = run, leftOut
		}
		return err
	}
	if in.Refusal = leaveOut(q.About...); !denial.IsRefusal(in.Refusal) {
		return in
	}
	if in.Refusal = leaveOut(); in.Refusal != nil {
		return in
	}
	groups := map[string][]*jsondiff.Change{}
	for _, c := range q.About {
		part := c.Path[:min(len(c.Path), 2)].String()
		groups[part] = append(groups[part], c)
	}
	for _, part := range slices.Sorted(maps.Keys(groups)) {
		group := groups[part]
		if err := leaveOut(group...); denial.IsRefusal(err) && !isImmutable(err) && len(group) > 1 && len(group) <= mostSingled {
			for _, c := range group {
				_ = leaveOut(c) // One that cannot be left out is required.
			}
		}
	}
	return in
}

// mostSingled bounds the injections that are left out one by one.
const mostSingled = 16

// refusesChange matches the API server's complaints about fields that cannot be updated.
var refusesChange = regexp.MustCompile(`(?i)immutable|may not change|may not be changed|Forbidden: .*updates? `)

func isImmutable(err error) bool {
	return denial.IsRefusal(err) && refusesChange.MatchString(err.Error())
}

// CanLeaveOut reports whether the cluster accepts an update without the injection.
func (in *Inquiry) CanLeaveOut(c *jsondiff.Change) bool { return in.leftOut[c] }

// Judge goes by the update if that makes the injection, and otherwise by the creation.
func (in *Inquiry) Judge(c *jsondiff.Change) Verdict {
	run, doubt := in.Updated, in.Refusal
	if !in.leftOut[c] || run.Counterpart(c) == nil {
		var err error
		run, err = in.Created()
		doubt = cmp.Or(doubt, err)
	}
	if made := run.Counterpart(c); made != nil {
		return Verdict{Outcome: run.Compare(c), By: run, Made: made}
	}
	if doubt != nil {
		return Verdict{Outcome: dryrun.Unknown, Doubt: doubt}
	}
	return Verdict{Outcome: dryrun.NotMade}
}
