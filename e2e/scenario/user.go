package scenario

import (
	"context"

	"github.com/hooktrail/hooktrail/e2e/lab"
)

const reader = "reader"

var administrators = map[string]func(*lab.Cluster) *lab.User{
	"deployer":   func(c *lab.Cluster) *lab.User { return c.Deployer },
	"person":     func(c *lab.Cluster) *lab.User { return c.Person },
	"controller": func(c *lab.Cluster) *lab.User { return c.Controller },
	"pipeline":   func(c *lab.Cluster) *lab.User { return c.Pipeline },
}

// isLabUser reports whether a step's `as` stands for one of the lab's users. Anything else is a literal user name.
func isLabUser(as string) bool { return as == reader || administrators[as] != nil }

// labUser needs a word that [isLabUser] accepts.
func (p *Play) labUser(ctx context.Context, as string) (*lab.User, error) {
	if as == reader {
		return p.cluster.Reader(ctx)
	}
	return administrators[as](p.cluster), nil
}
