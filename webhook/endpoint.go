package webhook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/go-logr/logr"
)

const (
	defaultTimeout = 3 * time.Second
	longestTimeout = 30 * time.Second
)

var (
	errTooLarge   = errors.New("the review is past the limits on size or depth")
	errOverloaded = errors.New("no time left to work on the review")
)

// hook is one webhook's logic.
type hook interface {
	admit(body []byte) (answer, outcome, error)
	// fallBack answers when admit cannot. It takes out what must not pass unchecked.
	fallBack(*request[outline, outline]) answer
}

// endpoint serves a hook, and turns each way in which it can fail into an allowed write.
type endpoint struct {
	name    string
	hook    hook
	budget  *budget
	metrics *metrics
	log     logr.Logger
}

func (e *endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start, timeout := time.Now(), timeoutOf(r)
	// A slow sender must not keep its share of the budget. Only test recorders cannot set a deadline.
	_ = http.NewResponseController(w).SetReadDeadline(start.Add(timeout))
	ctx, cancel := context.WithTimeout(r.Context(), timeout)
	defer cancel()

	a, result := e.answer(ctx, r, timeout)
	e.metrics.requests.WithLabelValues(e.name, string(result)).Inc()
	defer func() { e.metrics.duration.WithLabelValues(e.name).Observe(time.Since(start).Seconds()) }()

	text, err := a.encode()
	switch {
	case a.uid != "" && err == nil:
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(text) // The API server reports an answer that it did not get.
	// Without the request's UID no answer is valid. The failure policy lets the write pass.
	case result == outcomeTooLarge:
		http.Error(w, errTooLarge.Error(), http.StatusRequestEntityTooLarge)
	case result == outcomeOverloaded:
		http.Error(w, errOverloaded.Error(), http.StatusServiceUnavailable)
	default:
		http.Error(w, errMalformed.Error(), http.StatusBadRequest)
	}
}

// timeoutOf returns how long the API server waits.
func timeoutOf(r *http.Request) time.Duration {
	if timeout, err := time.ParseDuration(r.URL.Query().Get("timeout")); err == nil && timeout > 0 {
		return min(timeout, longestTimeout)
	}
	return defaultTimeout
}

func (e *endpoint) answer(ctx context.Context, r *http.Request, timeout time.Duration) (answer, outcome) {
	// The last third of the time is kept for falling back.
	working, cancel := context.WithTimeout(ctx, timeout*2/3)
	defer cancel()
	length := r.ContentLength
	switch {
	case length > maxSkim:
		return e.fallBack(nil, errTooLarge)
	case length > maxReview || length < 0:
		return e.fallBack(e.budget.skimLong(ctx, r.Body), errTooLarge)
	case e.budget.bodies.Acquire(working, length) != nil:
		return e.fallBack(e.budget.skimInTurn(ctx, r.Body), errOverloaded)
	}
	defer e.budget.bodies.Release(length)
	body := make([]byte, length)
	if _, err := io.ReadFull(r.Body, body); err != nil {
		return e.fallBack(nil, errMalformed)
	}
	a, result, err := e.admit(working, body)
	if err != nil {
		// The decoder reads a bytes.Buffer in place.
		return e.fallBack(skimRequest(bytes.NewBuffer(body)), err)
	}
	return a, result
}

// admit runs the hook within the budget, and gives up on it when ctx ends.
func (e *endpoint) admit(ctx context.Context, body []byte) (answer, outcome, error) {
	cost := max(decodedCost(body), leastShare)
	if cost > decodedBudget {
		return answer{}, "", errTooLarge
	}
	if e.budget.decoded.Acquire(ctx, cost) != nil {
		return answer{}, "", errOverloaded
	}
	var (
		a      answer
		result outcome
		done   = make(chan error, 1)
	)
	go func() {
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				err = panicError(cause)
			}
			e.budget.decoded.Release(cost)
			done <- err
		}()
		a, result, err = e.hook.admit(body)
	}()
	select {
	case err := <-done:
		return a, result, err
	case <-ctx.Done():
		return answer{}, "", errOverloaded
	}
}

// panicError quotes only the runtime's own messages, since any other value might come from a Secret.
func panicError(cause any) error {
	if _, isRuntime := cause.(runtime.Error); !isRuntime {
		cause = fmt.Sprintf("a value of type %T", cause)
	}
	return fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
}

// fallBack takes nil for a request that could not be read at all.
func (e *endpoint) fallBack(r *request[outline, outline], cause error) (answer, outcome) {
	if r == nil {
		r = &request[outline, outline]{}
	}
	e.log.Error(cause, "Allowing a write unrecorded", append(r.logValues(), "hook", e.name)...)
	a := e.hook.fallBack(r)
	switch {
	case errors.Is(cause, errMalformed):
		return a, outcomeMalformed
	case errors.Is(cause, errTooLarge):
		return a, outcomeTooLarge
	case errors.Is(cause, errOverloaded):
		return a, outcomeOverloaded
	}
	return a, outcomeError
}
