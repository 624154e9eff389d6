package jsondiff

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hooktrail/hooktrail/record"
)

// tolerations is the one built-in list whose "key" does not tell its elements apart.
const tolerations = "tolerations"

// Align is [record.Align] for lists that will be written: it pairs two elements
// only if edits to one may be carried over to the other.
//
//	{host: b, service: web}  {host: b, service: web-2}  one element, edited
//	{host: b, service: web}  {host: i, service: mesh}   one removed, one added
func Align(field string, before, after []any) []int {
	if field == tolerations {
		identities := func(list []any) []any {
			texts := make([]any, len(list))
			for i, element := range list {
				texts[i], _ = identity(field, element)
			}
			return texts
		}
		return record.Align(identities(before), identities(after))
	}
	origins := record.Align(before, after)
	for i, origin := range origins {
		if origin == record.NoIndex || Equal(before[origin], after[i]) {
			continue
		}
		if _, isKeyed := identity(field, after[i]); !isKeyed && len(rewrittenFields(before[origin], after[i])) > 1 {
			origins[i] = record.NoIndex
		}
	}
	return origins
}

// identity returns what makes an element the same one in any list: its key if it has one, or else its content.
func identity(field string, element any) (text string, isKeyed bool) {
	object, _ := element.(map[string]any)
	if field == tolerations {
		operator := object["operator"]
		if operator == "Equal" {
			operator = nil
		}
		return record.LooseSum(map[string]any{"key": object["key"], "operator": operator, "value": object["value"], "effect": object["effect"]}), true
	}
	step := record.Steps([]any{element})[0]
	if step.Key == record.ByContent {
		return step.Value, false
	}
	// Subjects of two kinds may share a name, and ports of two protocols a number.
	kind, _ := object["kind"].(string)
	protocol, _ := object["protocol"].(string)
	if step.Key == "name" || protocol == "TCP" {
		protocol = ""
	}
	return strings.Join([]string{step.Key, step.Value, kind, protocol}, " "), true
}

// identitySlots names the added elements of one list. Repeats are numbered.
type identitySlots struct {
	list  Slot
	field string
	seen  map[string]int
}

func (s *identitySlots) next(element any) Slot {
	if s.seen == nil {
		s.seen = map[string]int{}
	}
	text, _ := identity(s.field, element)
	s.seen[text]++
	return s.list + "/+" + Slot(strconv.Quote(text)+strconv.Itoa(s.seen[text]))
}

// rewrite is a field that has one scalar, or list of scalars, in place of another.
type rewrite struct {
	field         string
	before, after any
}

// rewrittenFields leaves out what was only added or only removed, since defaults come and go that way.
func rewrittenFields(before, after any) []rewrite { return appendRewrites(nil, "", before, after) }

func appendRewrites(found []rewrite, field string, before, after any) []rewrite {
	if before == nil || after == nil || Alike(before, after) {
		return found
	}
	if was, is, ok := Containers[map[string]any](before, after); ok {
		for name := range was {
			found = appendRewrites(found, name, was[name], is[name])
		}
		return found
	}
	was, is, isList := Containers[[]any](before, after)
	if !isList {
		return append(found, rewrite{field, before, after})
	}
	lackedBy := func(other []any) func(any) bool {
		return func(element any) bool {
			return !slices.ContainsFunc(other, func(candidate any) bool { return Alike(candidate, element) })
		}
	}
	if gone, come := slices.IndexFunc(was, lackedBy(is)), slices.IndexFunc(is, lackedBy(was)); gone >= 0 && come >= 0 {
		return appendRewrites(found, field, was[gone], is[come])
	}
	return found
}

// IsVersionOf reports whether one element looks like a rewrite of another, and not like something new.
//
//	--level=debug    --level=warn            yes
//	{name: creds}    {name: mirror-creds}    yes
//	{name: A, v: 1}  {name: B, v: 1}         no
func IsVersionOf(a, b any) bool {
	first, isObject := a.(map[string]any)
	second, _ := b.(map[string]any)
	if !isObject || second == nil {
		return areSimilar(a, b)
	}
	if first["host"] != nil {
		return Alike(first["host"], second["host"])
	}
	rewrites := rewrittenFields(a, b)
	if len(rewrites) != 1 {
		return false
	}
	r := rewrites[0]
	if len(first) == 1 || r.field == "name" || r.field == "key" {
		return contains(r.before, r.after)
	}
	return true
}

func contains(a, b any) bool {
	x, _ := record.ScalarText(a)
	y, _ := record.ScalarText(b)
	return x != "" && y != "" && (strings.Contains(x, y) || strings.Contains(y, x)) || isNumber(a) && isNumber(b)
}

func isNumber(value any) bool {
	text, _ := record.ScalarText(value)
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

// areSimilar is true of two values of one flag, and of texts that mostly begin and end alike, or differ only in their numbers.
func areSimilar(a, b any) bool {
	x, _ := record.ScalarText(a)
	y, _ := record.ScalarText(b)
	firstFlag, _, firstHasValue := strings.Cut(x, "=")
	secondFlag, _, secondHasValue := strings.Cut(y, "=")
	if firstHasValue || secondHasValue || strings.HasPrefix(x, "-") {
		return firstFlag == secondFlag
	}
	common, shorter := 0, min(len(x), len(y))
	for common < shorter && x[common] == y[common] {
		common++
	}
	for end := 1; common < shorter && x[len(x)-end] == y[len(y)-end]; end++ {
		common++
	}
	return contains(a, b) || 3*common > 2*max(len(x), len(y)) || digits.ReplaceAllString(x, "0") == digits.ReplaceAllString(y, "0")
}

var digits = regexp.MustCompile(`\d+`)
