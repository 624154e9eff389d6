package webhook

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"github.com/hooktrail/hooktrail/internal/assert"
	"github.com/hooktrail/hooktrail/internal/jsondiff"
	"github.com/hooktrail/hooktrail/record"
)

// noise returns the members of an object that does not compress.
func noise(keys int) string {
	members := make([]string, keys)
	for i := range members {
		members[i] = fmt.Sprintf(`"key-%d":"%x"`, i, sha256.Sum256(fmt.Append(nil, i)))
	}
	return strings.Join(members, ",")
}

func TestALargeObjectIsFoldedAndStillRecorded(t *testing.T) {
	r := newReplica(t, testKey)
	large := terraformWrite(strings.Replace(configMap(""), `"f:data"`, `"f:spec":{},"f:data"`, 1)).merged(t, `{"spec":{"versions":[{"name":"v1","served":true,"schema":{`+noise(4000)+`}}]}}`)
	if length := len(large.after(t, r.snapshot).selfLink(t)); length == 0 || length > maxSealed {
		t.Errorf("the selfLink has %d bytes", length)
	}
	admitted, _ := r.admit(t, large, func(w write) write {
		w.object = strings.Replace(w.object, `"served":true`, `"served":false`, 1)
		return blind(t)(w.merged(t, rewrite))
	})
	assert.Equal(t, "entries", admitted.entries(t), "added metadata.finalizers[=f] observed, "+rewriteEntry+", changed spec.versions observed")
	assert.Equal(t, "finalizers", admitted.finalizers(t), "[f]")
}

func TestAChangeInAFoldIsRecordedOnlyIfItIsKnownToBeAdmissions(t *testing.T) {
	r := newReplica(t, testKey)
	stored := terraformWrite(configMap("")).merged(t, `{"data":{`+noise(4000)+`}}`).next(t).byPerson()
	webhook := func(w write) write { return w.merged(t, rewrite) }
	admitted, _ := r.admit(t, stored, webhook)
	assert.Equal(t, "where the writer changed nothing", admitted.entries(t), rewriteEntry)
	admitted, _ = r.admit(t, stored.merged(t, `{"data":{"mine":"1"}}`), webhook)
	assert.Equal(t, "beside the writer's own change", admitted.entries(t), "")
}

func TestAReviewStaysWithinALimitThatItMet(t *testing.T) {
	r := newReplica(t, testKey)
	for _, limit := range []int{1 << 20, 3 << 20} {
		for _, spare := range []int{0, 100, 1000, 30000} {
			w := terraformWrite(configMap("")).merged(t, `{"data":{"pad":"",`+noise(100)+`}}`)
			w = w.merged(t, `{"data":{"pad":"`+strings.Repeat("x", limit-spare-len(w.review()))+`"}}`)
			webhook := func(w write) write {
				if length := len(w.review()); length > limit {
					t.Errorf("a review with %d bytes to spare is %d over the limit", spare, length-limit)
				}
				return w.merged(t, `{"data":{"a":"2"}}`)
			}
			admitted, _ := r.admit(t, w, webhook)
			webhook(admitted)
		}
	}
	marked := terraformWrite(configMap("")).marked(t, record.MarkRelay).merged(t, `{"data":{"pad":""}}`)
	marked = marked.merged(t, `{"data":{"pad":"`+strings.Repeat("x", 1<<20-len(marked.review()))+`"}}`)
	assert.Equal(t, "a mark without a snapshot", marked.after(t, r.snapshot).selfLink(t), string(record.MarkRelay))
}

func anyTree(depth int) *rapid.Generator[any] {
	scalar := rapid.Map(rapid.StringMatching(`[a-c]{0,40}`), func(s string) any { return s })
	if depth == 0 {
		return scalar
	}
	child := anyTree(depth - 1)
	return rapid.OneOf(scalar,
		rapid.Map(rapid.MapOfN(rapid.SampledFrom([]string{"name", "a", "b", "c"}), child, 0, 4), func(m map[string]any) any { return m }),
		rapid.Map(rapid.SliceOfN(child, 0, 4), func(l []any) any { return l }))
}

func TestWhatIsFoldedFitsAndUnfolds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := map[string]any{"a": anyTree(4).Draw(t, "a"), "b": anyTree(4).Draw(t, "b")}
		m := measure(whole)
		budget := rapid.IntRange(m.opened, max(m.opened, m.whole)).Draw(t, "budget")
		folded, _ := m.within(budget)
		if text, _ := json.Marshal(folded); len(text) > budget {
			t.Fatalf("%d bytes in a budget of %d: %s", len(text), budget, text)
		}
		if unfolded := unfold(folded, nil, whole); !jsondiff.Equal(unfolded, whole) {
			t.Fatalf("%v unfolds to %v", folded, unfolded)
		}
	})
}
