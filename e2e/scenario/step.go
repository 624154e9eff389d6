package scenario

import "context"

func (p *Play) step(ctx context.Context, step Step) error {
	if step.V != nil {
		p.workspace.Env = append(p.workspace.Env, "TF_VAR_v="+step.V.String())
	}
	switch {
	case len(step.Unchanged) > 0:
		return p.checkUnchanged(ctx, step)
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
	case step.Recorder == "down":
		return p.stopRecorder(ctx)
	case step.Recorder != "":
		return p.startRecorder(ctx, step.Recorder == "released")
	default:
		p.mu.Lock()
		defer p.mu.Unlock()
		p.edits[*step.Webhook] = step.Edits
		return nil
	}
}
