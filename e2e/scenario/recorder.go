package scenario

import (
	"context"
	"encoding/json"
	"path/filepath"
)

// startRecorder replaces a running recorder only if that is the other binary.
func (p *Play) startRecorder(ctx context.Context, released bool) error {
	binary, err := p.binary(released)
	if err != nil || p.recorder != nil && p.recorderBinary == binary {
		return err
	}
	if err := p.stopRecorder(ctx); err != nil {
		return err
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
	p.recorderBinary = binary
	p.recorder, err = p.cluster.StartRecorderFrom(ctx, binary, flags...)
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
