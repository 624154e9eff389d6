package parity

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/hooktrail/hooktrail/e2e/lab"
	"github.com/hooktrail/hooktrail/internal/assert"
)

// runner is [lab.Workspace.Plain] or [lab.Workspace.Wrapped].
type runner func(*lab.Workspace, context.Context, ...string) (lab.Result, error)

// side is one configuration on one cluster, run in one way.
type side struct {
	name      string
	cluster   *cluster
	workspace *lab.Workspace
	runner    runner
	aliases   *aliases

	// These hold what the latest step left.
	result   lab.Result
	snapshot map[string]leaves
	plan     plan
}

func newSide(t *testing.T, cluster *cluster, c configuration, run runner) *side {
	t.Helper()
	// Terraform and the provider are short-lived, and would spend much of their time collecting garbage.
	workspace, err := cluster.NewWorkspace(t.Context(), lab.WorkspaceOptions{Name: c.name, Files: c.files(t), Env: []string{"GOGC=400"}})
	assert.NoError(t, err)
	return &side{name: c.name, cluster: cluster, workspace: workspace, runner: run, aliases: newAliases(cluster.Deployer.Config.CAData)}
}

func (s *side) run(ctx context.Context, args ...string) (err error) {
	s.result, err = s.runner(s.workspace, ctx, args...)
	return err
}

// output runs a plain command that has to succeed.
func output(ctx context.Context, workspace *lab.Workspace, args ...string) ([]byte, error) {
	result, err := workspace.Plain(ctx, args...)
	if err == nil && result.ExitCode != 0 {
		err = fmt.Errorf("%s: exit status %d:\n%s", result.Command, result.ExitCode, result.Output)
	}
	return []byte(result.Stdout), err
}

func (s *side) edit(ctx context.Context, edits []edit) error {
	for _, e := range edits {
		if _, err := s.cluster.Person.Kubectl(ctx, strings.Fields("-n "+s.name+" "+e.command)...); err != nil {
			return err
		}
	}
	return nil
}

// takeSnapshot reads the live objects, the outputs and the attributes in state.
func (s *side) takeSnapshot(ctx context.Context) error {
	objects, err := s.cluster.objects(ctx, s.name)
	if err != nil {
		return err
	}
	s.snapshot = map[string]leaves{}
	for _, object := range objects {
		s.aliases.learn(&object)
	}
	for _, object := range objects {
		// Field managers need not agree, and the repair field-manager renames them.
		object.SetManagedFields(nil)
		s.snapshot["live "+s.aliases.objectName(&object)] = s.aliases.flatten(object.Object)
	}
	state, err := s.readState()
	if err != nil {
		return err
	}
	for name, value := range state.Outputs {
		s.snapshot["output."+name] = s.aliases.flatten(value)
	}
	for _, resource := range state.Resources {
		for _, instance := range resource.Instances {
			values := s.aliases.flatten(instance.Attributes)
			values["(status)"] = fmt.Sprintf("%q", instance.Status)
			s.snapshot["state of "+resource.address(instance)] = values
		}
	}
	return nil
}
