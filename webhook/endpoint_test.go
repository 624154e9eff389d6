package webhook

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr/funcr"

	"github.com/hooktrail/hooktrail/internal/assert"
)

// faultyHook runs a fault in place of a hook's logic.
type faultyHook struct {
	hook
	fault func()
}

func (h faultyHook) admit([]byte) (answer, outcome, error) {
	h.fault()
	return answer{}, "", errMalformed
}

func TestAFailureAllowsTheWriteButNoSubmittedRecord(t *testing.T) {
	const secret = "hunter2"
	for name, c := range map[string]struct {
		data    string
		prepare func(*endpoint)
		outcome outcome
	}{
		"long":    {data: `"` + strings.Repeat("x", maxReview) + `"`, outcome: outcomeTooLarge},
		"deep":    {data: strings.Repeat("[", maxDepth) + strings.Repeat("]", maxDepth), outcome: outcomeTooLarge},
		"complex": {data: "[" + strings.Repeat("{},", 200000) + "{}]", outcome: outcomeTooLarge},
		"panic": {data: `"` + secret + `"`, outcome: outcomeError, prepare: func(e *endpoint) {
			e.hook = faultyHook{e.hook, func() { panic(secret) }}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newReplica(t, testKey)
			stored := recorded(t, r).merged(t, `{"metadata":{"selfLink":"`+snapshotPrefix+`replayed"},"data":{"z":`+c.data+`}}`)
			var log strings.Builder
			for _, e := range r.endpoints {
				e.log = funcr.New(func(_, line string) { log.WriteString(line) }, funcr.Options{})
				if c.prepare != nil {
					c.prepare(e)
				}
			}
			assert.Equal(t, "a client's snapshot", stored.after(t, r.snapshot).selfLink(t), "")
			passed, response := stored.through(t, r.record)
			assert.Equal(t, "the stored record", passed.entries(t), rewriteEntry)
			assert.Equal(t, "warnings", len(response.Warnings), 1)
			assert.Equal(t, "a submitted record", stored.withRecord(t, "forged").after(t, r.record).entries(t), "")
			stored.resource = "secrets"
			assert.Equal(t, "a Secret's record", stored.after(t, r.record).entries(t), "")
			assert.Equal(t, "counted", r.calls(t, recordName, c.outcome), 3)
			assert.Equal(t, "logged", strings.Count(log.String(), "unrecorded"), 4)
			assert.Equal(t, "a value in the log", strings.Contains(log.String(), secret), false)
		})
	}
}

func TestABusyRecorderFallsBackBeforeTheTimeout(t *testing.T) {
	for name, occupy := range map[string]func(*testing.T, *endpoint){
		"bodies":  func(_ *testing.T, e *endpoint) { e.budget.bodies.TryAcquire(bodyBudget) },
		"decoded": func(_ *testing.T, e *endpoint) { e.budget.decoded.TryAcquire(decodedBudget) },
		"hanging": func(t *testing.T, e *endpoint) { e.hook = faultyHook{e.hook, func() { <-t.Context().Done() }} },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := newReplica(t, testKey)
				occupy(t, r.record)
				start := time.Now()
				assert.Equal(t, "a submitted record", terraformWrite(configMap("")).withRecord(t, "forged").after(t, r.record).entries(t), "")
				assert.Equal(t, "time taken of 30s", time.Since(start), 20*time.Second)
				assert.Equal(t, "counted", r.calls(t, recordName, outcomeOverloaded), 1)
			})
		})
	}
}

func TestMalformedReviews(t *testing.T) {
	r := newReplica(t, testKey)
	for _, e := range r.endpoints {
		for _, body := range []string{"", "junk", "{}", `{"request":{"object":{"metadata":{}}}}`} {
			assert.Equal(t, "status for "+body, post(e, []byte(body)).Code, http.StatusBadRequest)
		}
		for _, object := range []string{`null`, `{"kind":"ConfigMap"}`, `{"metadata":[]}`} {
			assert.Equal(t, "object", terraformWrite(object).after(t, e).object, object)
		}
		assert.Equal(t, "counted", r.calls(t, e.name, outcomeMalformed), 7)
	}
}

func TestAnOversizedBodyIsRefusedUnread(t *testing.T) {
	body := bytes.NewReader(terraformWrite(configMap("")).review())
	request := httptest.NewRequest(http.MethodPost, "/", body)
	request.ContentLength = maxSkim + 1
	reply := httptest.NewRecorder()
	newReplica(t, testKey).record.ServeHTTP(reply, request)
	assert.Equal(t, "status", reply.Code, http.StatusRequestEntityTooLarge)
	assert.Equal(t, "bytes unread", int64(body.Len()), body.Size())
}
