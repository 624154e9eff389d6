// Package run puts a relay in front of the unmodified Kubernetes and Helm providers.
// [Run] does so around a command, and [Serve] in the provider's place.
package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/hashicorp/go-plugin"

	"github.com/hooktrail/hooktrail/internal/terraform/run/child"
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
	if r.folder, err = privateFolder(); err != nil {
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

// privateFolder makes a folder where Terraform's plugins have their sockets. Its name is
// short, so that a socket in it has a path that is no longer than theirs.
func privateFolder() (string, error) {
	parent, err := filepath.Abs(cmp.Or(os.Getenv(plugin.EnvUnixSocketDir), os.TempDir()))
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, "ht")
}

// run is one command that is filtered.
type run struct {
	Options
	program     string
	line        commandLine
	isTerraform bool
	// folder is private, and holds sockets, links, and the findings of relays and inner runs.
	folder string
}

// command takes no context: Terraform ends by its own signal handling.
func (r *run) command(args ...string) *exec.Cmd {
	cmd := exec.Command(r.program, args...)
	cmd.Env = os.Environ()
	// An outer run's relays may speak another protocol, and init would not install a provider that is reattached.
	if _, isInner := os.LookupEnv(outerVariable); isInner {
		cmd.Env = append(cmd.Env, reattachVariable+"="+usersReattached())
	}
	return cmd
}

// filter runs the command, and returns once every relay has reported. A Terraform that the command or a provisioner
// finds on PATH gets a run of its own. One that is started by its path inherits this run's reattached providers.
func (r *run) filter(ctx context.Context) (int, error) {
	cmd := r.command(r.Command[1:]...)
	cmd.Env = slices.Concat(cmd.Env, r.environment(), []string{findingsVariable + "=" + r.findings().Path})
	switch {
	case !r.isTerraform:
		if err := child.Link(cmd, r.folder); err != nil {
			return 0, err
		}
	case child.IsBuildOfTerraform(r.program):
		// A version manager's shim gets no links, since it could take one for the program that it stands for.
		_ = child.Link(cmd, r.folder) // Without links, a provisioner's Terraform still reaches the dispatcher.
	}
	if r.line.touchesResources() {
		d := &dispatcher{folder: r.folder, findings: r.findings().Path}
		defer d.running.Wait()
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		variables, err := r.reattach(ctx, d)
		if err != nil {
			return 0, err
		}
		cmd.Env = append(cmd.Env, variables...)
	}
	return child.Run(cmd, !r.isTerraform)
}
