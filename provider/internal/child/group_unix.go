//go:build unix

package child

import (
	"os/exec"

	"golang.org/x/sys/unix"
)

func ownGroup(cmd *exec.Cmd) { attributes(cmd).Setpgid = true }

// inForeground reports whether keys pressed at the terminal signal our process group.
func inForeground() bool {
	foreground, err := unix.IoctlGetInt(unix.Stdin, unix.TIOCGPGRP)
	own, _ := unix.Getpgid(0)
	return err == nil && foreground == own
}
