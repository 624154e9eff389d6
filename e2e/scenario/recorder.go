package scenario

import (
	"context"
	"encoding/json"
	"path/filepath"
)

func (p *Play) startRecorder(ctx context.Context) error {
	if p.recorder != nil {
		return nil
	}
	var flags []string
	if p.scenario.RecorderPolicy != nil {
		const file = "recorder-policy.yaml"
		policy, err := json.Marshal(p.scenario.RecorderPolicy)
		if err != nil {
			return err
		}
		if err := p.workspace.WriteFile(file, string(policy)); err != nil {
			return err
		}
		flags = append(flags, "--policy="+filepath.Join(p.workspace.Dir, file))
	}
	var err error
	p.recorder, err = p.cluster.StartRecorder(ctx, flags...)
	return err
}

func (p *Play) stopRecorder(ctx context.Context) error {
	if p.recorder == nil {
		return nil
	}
	recorder := p.recorder
	p.recorder = nil
	return p.cluster.StopRecorder(ctx, recorder)
}
