// Package provider puts a relay in front of the unmodified Kubernetes provider, which hides what was
// injected and keeps it through updates. [Run] does so around a command, and [Serve] in the provider's place.
package provider

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/hooktrail/hooktrail/provider/internal/child"
	"github.com/hooktrail/hooktrail/provider/internal/summary"
)

// Run runs the command to its end and returns its exit status. An error means
// that it could not be started.
func Run(ctx context.Context, options Options) (status int, err error) {
	if len(options.Command) == 0 {
		return 0, errors.New("no command to run")
	}
	if options.Summary != "" {
		if options.Summary, err = filepath.Abs(options.Summary); err != nil {
			return 0, err
		}
	}
	if err = options.check(); err != nil {
		return 0, err
	}
	program, err := child.Find(options.Command[0])
	if err != nil {
		return 0, err
	}
	r := &run{Options: options, program: program, line: readCommandLine(options.Command[1:]), isTerraform: child.IsTerraform(program)}
	if r.isTerraform && !r.line.touchesResources() {
		return child.Run(r.command(r.Command[1:]...), false)
	}
	if r.folder, err = os.MkdirTemp("", "hooktrail"); err != nil {
		return 0, err
	}
	defer os.RemoveAll(r.folder)
	if status, err = r.filter(ctx); err != nil {
		return 0, err
	}
	if err = r.report(); err != nil {
		// Terraform has done its work, and its status says what became of that.
		fmt.Fprintf(options.Messages, "hooktrail: the summary was not written: %v\n", err)
	}
	return status, nil
}

// run is one command that is filtered.
type run struct {
	Options
	program     string
	line        commandLine
	isTerraform bool
	// folder is private, and holds sockets, links and the findings of inner runs.
	folder   string
	findings summary.Collector
}

// command takes no context: Terraform ends by its own signal handling.
func (r *run) command(args ...string) *exec.Cmd {
	cmd := exec.Command(r.program, args...)
	cmd.Env = withoutOuterRelays(os.Environ())
	return cmd
}

// filter runs the command. Another program than Terraform gets links on its PATH, and also relays if its
// arguments are like Terraform's: it may be a wrapper that knows Terraform by its path.
func (r *run) filter(ctx context.Context) (int, error) {
	cmd := r.command(r.Command[1:]...)
	cmd.Env = slices.Concat(cmd.Env, r.environment(), []string{findingsVariable + "=" + r.innerFindings().Path})
	if !r.isTerraform {
		if err := child.Link(cmd, r.folder); err != nil {
			return 0, err
		}
	}
	if r.line.touchesResources() {
		options := r.forFilter()
		options.SavedPlan = r.line.savedPlan()
		relays, err := startRelays(ctx, r, lastValue(cmd.Env, reattachVariable), options)
		if err != nil {
			return 0, err
		}
		defer relays.close()
		cmd.Env = append(cmd.Env, relays.environment()...)
	}
	return child.Run(cmd, !r.isTerraform)
}
