package relay

import (
	"context"
	"errors"

	"github.com/hooktrail/hooktrail/provider/internal/wire"
)

// configureRunning configures a provider that somebody else started, with an environment that is not known.
func (p *pool) configureRunning(ctx context.Context, on *process, c *configuration) (wire.Message, error) {
	c.close()
	*c = configuration{original: c.original, sent: c.original, noLine: errors.New("the provider was already running")}
	return p.invoke(ctx, on, p.dialect.configure, c.sent)
}
