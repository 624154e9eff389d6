//go:build unix

package child

import (
	"os"
	"os/exec"

	"golang.org/x/sys/unix"
)

func ownGroup(cmd *exec.Cmd) { attributes(cmd).Setpgid = true }

func signalGroup(leader *os.Process, s os.Signal) {
	if number, isUnix := s.(unix.Signal); isUnix {
		_ = unix.Kill(-leader.Pid, number) // It fails only if all are gone.
	}
}

// inForeground reports whether keys pressed at the terminal signal our process group.
func inForeground() bool {
	foreground, err := unix.IoctlGetInt(unix.Stdin, unix.TIOCGPGRP)
	own, _ := unix.Getpgid(0)
	return err == nil && foreground == own
}
