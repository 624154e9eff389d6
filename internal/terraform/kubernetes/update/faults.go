package update

import (
	"context"
	"errors"
	"fmt"

	"github.com/hooktrail/hooktrail/internal/denial"
)

// ErrNoAnswer means that a dry run met a fault, such as an overloaded server or an expired token.
// Unlike a refusal, that says nothing about the object, so no write may be based on it.
var ErrNoAnswer = errors.New("a dry run got no answer")

// faultWatch passes dry runs on until one meets a fault. It fails all later ones with that fault.
type faultWatch struct {
	admission Admission
	fault     error
}

func (w *faultWatch) DryRunUpdate(ctx context.Context, live, object map[string]any) (map[string]any, error) {
	return w.watch(func() (map[string]any, error) { return w.admission.DryRunUpdate(ctx, live, object) })
}

func (w *faultWatch) DryRunCreate(ctx context.Context, object map[string]any) (map[string]any, error) {
	return w.watch(func() (map[string]any, error) { return w.admission.DryRunCreate(ctx, object) })
}

func (w *faultWatch) watch(dryRun func() (map[string]any, error)) (map[string]any, error) {
	if w.fault != nil {
		return nil, w.fault
	}
	answer, err := dryRun()
	if denial.IsFault(err) {
		// The cause is not wrapped, because its status is no answer to the write.
		w.fault = fmt.Errorf("%w: %s", ErrNoAnswer, denial.WithoutValues(err).Error())
		return nil, w.fault
	}
	return answer, err
}
