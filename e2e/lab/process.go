package lab

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// Process is a program that runs in the background, at the longest until its cluster stops.
type Process struct {
	// LogFile receives its standard output and standard error.
	LogFile string

	cmd    *exec.Cmd
	exited chan struct{}
	err    error
}

// Spawn starts a program in the Deployer's environment, with env (NAME=value) added.
func (c *Cluster) Spawn(env []string, program string, args ...string) (*Process, error) {
	tethered, err := c.tether(program)
	if err != nil {
		return nil, err
	}
	log, err := os.CreateTemp(c.Dir, filepath.Base(program)+"-*.log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.CommandContext(context.Background(), tethered, args...)
	// A test may measure the memory of this process, so it does not inherit the Makefile's GOGC.
	cmd.Dir, cmd.Env = c.Dir, slices.Concat(c.Deployer.Environ(), []string{"GOGC="}, env)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &Process{LogFile: log.Name(), cmd: cmd, exited: make(chan struct{})}
	go func() {
		p.err = cmd.Wait()
		close(p.exited)
	}()
	c.onStop(p.Kill)
	return p, nil
}

// PID returns the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Log returns what the process has written so far.
func (p *Process) Log() string {
	log, err := os.ReadFile(p.LogFile)
	if err != nil {
		return fmt.Sprintf("(unreadable log: %v)", err)
	}
	return string(log)
}

// Signal sends a signal, unless the process has already exited.
func (p *Process) Signal(signal os.Signal) error {
	if err := p.cmd.Process.Signal(signal); !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	return nil
}

// Stop asks the process to end with SIGTERM and waits. It returns an error unless the exit status is 0.
func (p *Process) Stop() error {
	if err := p.Signal(syscall.SIGTERM); err != nil {
		return err
	}
	select {
	case <-p.exited:
		return p.err
	case <-time.After(patience):
		return errors.Join(fmt.Errorf("%s ignored SIGTERM", filepath.Base(p.cmd.Path)), p.Kill())
	}
}

// Kill ends the process at once and waits until it is gone.
func (p *Process) Kill() error {
	if err := p.Signal(os.Kill); err != nil {
		return err
	}
	<-p.exited
	return nil
}

// WaitFor is the package's [WaitFor], but gives up as soon as the process exits, and reports its log.
func (p *Process) WaitFor(ctx context.Context, what string, check func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		select {
		case <-p.exited:
			cancel(fmt.Errorf("%s ended with %s", filepath.Base(p.cmd.Path), p.cmd.ProcessState))
		case <-ctx.Done():
		}
	}()
	if err := WaitFor(ctx, what, check); err != nil {
		return fmt.Errorf("%w\n%s", err, p.Log())
	}
	return nil
}
