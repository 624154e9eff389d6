// Package child runs Terraform as if nothing stood between it and its caller.
package child

import (
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"syscall"

	"golang.org/x/term"
)

// Find resolves a program's name like a shell, but passes over hooktrail
// itself, which may be on PATH under Terraform's name.
func Find(name string) (string, error) {
	if filepath.Base(name) != name {
		return exec.LookPath(name)
	}
	own, _ := debug.ReadBuildInfo()
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		path, err := exec.LookPath(filepath.Join(dir, name))
		if err != nil {
			continue
		}
		if info, err := buildinfo.ReadFile(path); err != nil || info.Path != own.Path {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not on PATH", name)
}

// Run runs a command on this process's standard streams and returns its exit
// status, or 128 plus the signal that ended it.
//
// Each signal must reach Terraform exactly once, because a second interrupt
// makes it quit without saving state. At a terminal it stays in our process
// group, so that it can read input, and the terminal itself interrupts it.
// Elsewhere it gets a group of its own and hears signals only through us.
func Run(cmd *exec.Cmd) (int, error) {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	atTerminal := term.IsTerminal(int(os.Stdin.Fd()))
	if !atTerminal {
		ownGroup(cmd)
	}
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	var dismissGuard func()
	var err error
	release := OnOwnThread(func() { dismissGuard, err = startGuarded(cmd) })
	defer release()
	if err != nil {
		return 0, err
	}
	defer dismissGuard()
	go func() {
		for s := range signals {
			// Terraform is stopping, and the guard's signal would be its second.
			dismissGuard()
			if s == syscall.SIGTERM || !atTerminal || !inForeground() {
				_ = cmd.Process.Signal(s) // It fails only if Terraform is gone.
			}
		}
	}()
	err = cmd.Wait()
	exit, exited := errors.AsType[*exec.ExitError](err)
	if !exited {
		return 0, err
	}
	if status, known := exit.Sys().(syscall.WaitStatus); known && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return exit.ExitCode(), nil
}
