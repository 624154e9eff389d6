package scenario

import (
	"context"

	"github.com/hooktrail/hooktrail/e2e/lab"
)

// users are those that a step's `as` names by a short word.
var users = map[string]func(*lab.Cluster, context.Context) (*lab.User, error){
	"deployer":   func(c *lab.Cluster, _ context.Context) (*lab.User, error) { return c.Deployer, nil },
	"person":     func(c *lab.Cluster, _ context.Context) (*lab.User, error) { return c.Person, nil },
	"controller": func(c *lab.Cluster, _ context.Context) (*lab.User, error) { return c.Controller, nil },
	"pipeline":   func(c *lab.Cluster, _ context.Context) (*lab.User, error) { return c.Pipeline, nil },
	"reader":     (*lab.Cluster).Reader,
}

func (p *Play) step(ctx context.Context, step Step) error {
	if step.V != nil {
		p.workspace.Env = append(p.workspace.Env, "TF_VAR_v="+step.V.String())
	}
	switch {
	case step.runsCommand():
		return p.command(ctx, step)
	case step.Patch != nil:
		return p.patch(ctx, step)
	case len(step.Live) > 0:
		return p.checkLive(ctx, step)
	case step.Wait != "":
		return p.wait(ctx, step)
	case step.Deny.Given:
		p.denying = step.Deny.Condition != ""
		return p.cluster.Deny(ctx, p.namespace, step.Deny.Condition)
	case step.Recorder == "up":
		return p.startRecorder(ctx)
	case step.Recorder == "down":
		return p.stopRecorder(ctx)
	default:
		p.mu.Lock()
		defer p.mu.Unlock()
		p.edits[*step.Webhook] = step.Edits
		return nil
	}
}
