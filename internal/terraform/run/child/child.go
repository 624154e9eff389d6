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
	"slices"
	"strings"
	"syscall"

	"golang.org/x/term"
)

// Find resolves a program's name like a shell, but passes over hooktrail itself, which may be there
// under Terraform's name. Such a link stands for the next program of its name on PATH, unless [Link] has given it a target.
func Find(name string) (string, error) {
	if filepath.Base(name) != name {
		path, err := exec.LookPath(name)
		if err != nil || !isHooktrail(path) || !slices.Contains(programNames, strings.TrimSuffix(filepath.Base(name), ".exe")) {
			return path, err
		}
		if target, err := os.ReadFile(filepath.Join(filepath.Dir(path), targetName)); err == nil {
			return string(target), nil
		}
		name = filepath.Base(name)
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(dir) && !isHooktrail(path) {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not on PATH", name)
}

func isHooktrail(program string) bool {
	own, _ := debug.ReadBuildInfo()
	info, err := buildinfo.ReadFile(program)
	return err == nil && info.Path == own.Path
}

// Run runs a command on this process's standard streams and returns its exit
// status, or 128 plus the signal that ended it.
//
// Each signal must reach Terraform exactly once, because a second interrupt
// makes it quit without saving state. At a terminal it stays in our process
// group, so that it can read input, and the terminal itself interrupts it.
// Elsewhere it gets a group of its own and hears signals only through us. For a command
// that starts Terraform, toGroup passes them to that whole group, as a terminal would.
func Run(cmd *exec.Cmd, toGroup bool) (int, error) {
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
			if toGroup && !atTerminal {
				signalGroup(cmd.Process, s)
			} else if s == syscall.SIGTERM || !atTerminal || !inForeground() {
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
