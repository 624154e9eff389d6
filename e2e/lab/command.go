package lab

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// commandTimeout turns a hang into a failure that names the command.
const commandTimeout = 10 * time.Minute

// Result is what a finished command left.
type Result struct {
	Command        string
	ExitCode       int
	Stdout, Stderr string
	// Output is Stdout followed by Stderr. Two pipes are read in no fixed order, so mixing them could split a line.
	Output string
}

// Hooktrail runs `hooktrail ARGS` as a user. An exit status other than 0 is a result, not an error.
func (c *Cluster) Hooktrail(ctx context.Context, user *User, args ...string) (Result, error) {
	binary, err := c.Binary()
	if err != nil {
		return Result{}, err
	}
	return Run(command(ctx, user, binary, args...))
}

// command prepares a program that gets an interrupt when ctx ends, so that it can stop its own children.
func command(ctx context.Context, user *User, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = user.Environ()
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 30 * time.Second
	return cmd
}

// Run runs a command to its end and collects its output. An exit status other than 0 is a result, not an error.
func Run(cmd *exec.Cmd) (Result, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	result := Result{
		Command: cmd.String(), ExitCode: cmd.ProcessState.ExitCode(),
		Stdout: stdout.String(), Stderr: stderr.String(), Output: stdout.String() + stderr.String(),
	}
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return result, fmt.Errorf("%s: %w\n%s", cmd, err, result.Output)
	}
	return result, nil
}
