package dryrun

import (
	"maps"
	"regexp"
	"strconv"
	"time"

	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// Run is one dry run. A nil Run got no answer, and has made nothing.
type Run struct {
	Sent, Answer map[string]any
	// Made is what admission and defaults did to the object that was sent.
	Made jsondiff.Delta
	byID map[string]*jsondiff.Change
	// again repeats the dry run, and underAnotherName repeats a creation with another copy. Each is sent only when needed.
	again, underAnotherName func() *Run
}

// IsCreation reports whether the dry run created a copy.
func (r *Run) IsCreation() bool { return r != nil && r.underAnotherName != nil }

// Counterpart returns what admission did in the place of a change, or nil if it did nothing of that kind there.
func (r *Run) Counterpart(c *jsondiff.Change) *jsondiff.Change {
	if r == nil {
		return nil
	}
	if made := r.byID[c.ID]; made != nil && (c.IsAtomicList() || (made.After == nil) == (c.After == nil)) {
		return made
	}
	return nil
}

// Outcome is what a dry run says of an injection.
type Outcome int

const (
	// NotMade means that admission did nothing in its place.
	NotMade Outcome = iota
	// Same means that admission made just this value.
	Same
	// Stamp means that admission made this value, but for parts that are new on every call, such as an identifier or the time.
	Stamp
	// Different means that admission made another value.
	Different
	// Unknown means that the dry runs cannot tell. One got no answer, or the value derives from the name, which a copy does not have.
	Unknown
)

// Compare sends further dry runs only if admission made another value than the injection has.
func (r *Run) Compare(c *jsondiff.Change) Outcome {
	made := r.Counterpart(c)
	switch {
	case made == nil:
		return NotMade
	case jsondiff.Equal(made.After, c.After):
		return Same
	case !r.IsFitToSend(c):
		return Unknown
	}
	second := r.Repeat(c)
	switch {
	case second == nil:
		return Unknown
	case differsByChance(c.After, made.After, second.After):
		return Stamp
	}
	return Different
}

// Repeat returns the counterpart of a change in a second dry run like this one, or nil.
func (r *Run) Repeat(c *jsondiff.Change) *jsondiff.Change {
	if r.IsCreation() {
		if other := r.underAnotherName().Counterpart(c); other != nil && jsondiff.Equal(other.After, r.Counterpart(c).After) {
			return other
		}
	}
	return r.again().Counterpart(c)
}

// IsSteady reports whether a second dry run makes the same value in the place of a change.
func (r *Run) IsSteady(c *jsondiff.Change) bool {
	second := r.Repeat(c)
	return second != nil && jsondiff.Equal(second.After, r.Counterpart(c).After) && r.IsFitToSend(c)
}

// IsFitToSend reports whether the counterpart of a change may go into the real object. It may not
// if it derives from the name of the copy, as a hash of that name does.
func (r *Run) IsFitToSend(c *jsondiff.Change) bool {
	made := r.Counterpart(c)
	if made == nil || !r.IsCreation() {
		return made != nil
	}
	other, second := r.underAnotherName().Counterpart(c), r.Repeat(c)
	return other != nil && second != nil && differsByChance(other.After, made.After, second.After)
}

// differsByChance reports whether a value differs from two answers only in what admission makes anew on every call.
// It may also have further fields that are false or empty, which plain Terraform adds when it sends an element back.
//
//	value {image: v1, id: a}   answers {image: v1, id: b} and {image: v1, id: c}   yes
//	value {image: v1, id: a}   answers {image: v2, id: b} and {image: v2, id: c}   no
func differsByChance(value, first, second any) bool {
	switch answer := first.(type) {
	case map[string]any:
		object, isObject := value.(map[string]any)
		other, _ := second.(map[string]any)
		names := maps.Clone(answer)
		maps.Copy(names, object)
		for name := range names {
			if (answer[name] != nil || !record.IsBlank(name, object[name])) && !differsByChance(object[name], answer[name], other[name]) {
				return false
			}
		}
		return isObject
	case []any:
		list, _ := value.([]any)
		other, _ := second.([]any)
		if len(list) != len(answer) || len(other) != len(answer) {
			return false
		}
		for i := range answer {
			if !differsByChance(list[i], answer[i], other[i]) {
				return false
			}
		}
		return true
	}
	return jsondiff.Equal(value, first) || value != nil && first != nil && (!jsondiff.Equal(first, second) || differsInTime(value, first))
}

// moment matches a date with a time of day and perhaps a zone, or a Unix time in seconds or a finer unit.
var moment = regexp.MustCompile(`(\d{4}-\d\d-\d\d)[T _](\d\d)[:.-]?(\d\d)[:.-]?(\d\d)(?:\.\d+)?(Z|[+-]\d\d:\d\d)?|\b(\d{10})(?:\d{3}){0,3}\b`)

// clockSkew is how far the clock of a webhook may be from ours.
const clockSkew = 5 * time.Minute

// differsInTime reports whether an answer has the present time where a value has another, and is the same otherwise.
// Two calls within a second give the same time. A dated image tag or a long number has no part that is the present time.
func differsInTime(value, answer any) bool {
	earlier, _ := record.ScalarText(value)
	text, _ := record.ScalarText(answer)
	moments, earlierMoments := moment.FindAllStringSubmatch(text, -1), moment.FindAllString(earlier, -1)
	if len(moments) == 0 || len(moments) != len(earlierMoments) || moment.ReplaceAllString(text, "\x00") != moment.ReplaceAllString(earlier, "\x00") {
		return false
	}
	for i, parts := range moments {
		if parts[0] != earlierMoments[i] && time.Since(timeOf(parts)).Abs() > clockSkew {
			return false
		}
	}
	return true
}

// timeOf reads a match of [moment]. A time without a zone is taken for UTC, as containers keep it.
func timeOf(parts []string) time.Time {
	if seconds, err := strconv.ParseInt(parts[6], 10, 64); err == nil {
		return time.Unix(seconds, 0)
	}
	zone := parts[5]
	if zone == "" {
		zone = "Z"
	}
	t, _ := time.Parse(time.RFC3339, parts[1]+"T"+parts[2]+":"+parts[3]+":"+parts[4]+zone) // No valid time is long ago.
	return t
}
