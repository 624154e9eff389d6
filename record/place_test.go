package record_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/record"
)

// rewriteAt is the entry for an element of `args` that admission rewrote.
func rewriteAt(args []any, index int, step record.Step) record.Entry {
	return record.Entry{
		Path:   record.Path{{Field: "args"}, step},
		Op:     record.Added,
		Digest: record.Sum(args[index]),
		Place:  record.PlaceOf(args, index, func(int) bool { return true }),
	}
}

func TestARewriteMatchesOnlyInItsPlace(t *testing.T) {
	letters := func(text string) (args []any) {
		for letter := range strings.SplitSeq(text, "") {
			args = append(args, letter)
		}
		return args
	}
	recorded := letters("aXb")
	r := record.Record{Entries: []record.Entry{rewriteAt(recorded, 1, record.Steps(recorded)[1])}}
	for live, want := range map[string]record.State{
		"aXb":   record.Matches,
		"anXnb": record.Matches,
		"Xb":    record.Matches,
		"X":     record.Matches,
		"aXab":  record.Matches,
		"baXb":  record.Matches,
		"abX":   record.Differs,
		"Xab":   record.Differs,
		"Xaa":   record.Differs,
		"bbX":   record.Differs,
		"bXa":   record.Differs,
	} {
		if got := r.Check(map[string]any{"args": letters(live)}, nil)[0].State; got != want {
			t.Errorf("%s: the entry %s, want %s", live, got, want)
		}
	}
}

func BenchmarkCheckRewrittenList(b *testing.B) {
	for _, length := range []int{100, 1000} {
		args := make([]any, length)
		for i := range args {
			args[i] = "--flag-" + strconv.Itoa(i)
		}
		var r record.Record
		for i, step := range record.Steps(args) {
			r.Entries = append(r.Entries, rewriteAt(args, i, step))
		}
		b.Run(strconv.Itoa(length), func(b *testing.B) {
			for b.Loop() {
				r.Check(map[string]any{"args": args}, nil)
			}
		})
	}
}
