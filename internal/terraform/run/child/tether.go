package child

import (
	"os/exec"
	"runtime"
	"syscall"
)

// Tether makes the command end when this process is killed, on Linux. Start it with [OnOwnThread].
func Tether(cmd *exec.Cmd) { onParentDeath(cmd, syscall.SIGKILL) }

// OnOwnThread calls start on a thread that lasts until release is called. Linux sends
// a parent-death signal when the thread that forked ends, and Go may end any other.
func OnOwnThread(start func()) (release func()) {
	started, released := make(chan struct{}), make(chan struct{})
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		start()
		close(started)
		<-released
	}()
	<-started
	return func() { close(released) }
}

func attributes(cmd *exec.Cmd) *syscall.SysProcAttr {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	return cmd.SysProcAttr
}
