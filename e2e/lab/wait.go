package lab

import (
	"context"
	"fmt"
	"time"
)

// patience bounds every wait. It is generous because CI machines are slow and shared.
const patience = 3 * time.Minute

// WaitFor polls until check returns nil. When it gives up, its error holds the last one from check.
func WaitFor(ctx context.Context, what string, check func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		err := check(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("waiting for %s: %w: %w", what, context.Cause(ctx), err)
		case <-time.After(50 * time.Millisecond):
		}
	}
}
