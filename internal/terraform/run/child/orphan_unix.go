//go:build unix

package child

import (
	"os"
	"os/exec"
	"strconv"
	"sync"
	"syscall"
)

const shell = "/bin/sh"

// startGuarded starts Terraform so that it gets one SIGTERM if this process dies, and
// can save its state and unlock it. Dismiss calls that off.
//
// A shell sends the signal when a pipe from this process closes. Linux's parent-death signal is
// only the fallback: it can come once for each thread, and on a second one Terraform quits at once.
func startGuarded(cmd *exec.Cmd) (dismiss func(), err error) {
	if _, err := os.Stat(shell); err != nil {
		onParentDeath(cmd, syscall.SIGTERM)
		return func() {}, cmd.Start()
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	guard := exec.Command(shell, "-c", `read -r line; kill -s TERM "$0"`, strconv.Itoa(cmd.Process.Pid))
	// In its own group, it outlasts a signal to ours.
	guard.Env, guard.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true}
	if _, err := guard.StdinPipe(); err != nil || guard.Start() != nil {
		return func() {}, nil // Terraform is running, and is better off unguarded than stopped.
	}
	return sync.OnceFunc(func() {
		_ = guard.Process.Kill()
		_ = guard.Wait()
	}), nil
}
