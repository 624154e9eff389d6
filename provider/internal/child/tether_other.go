//go:build !linux

package child

import (
	"os/exec"
	"syscall"
)

// Tether would make the command end when this process is killed, which only Linux offers.
func Tether(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{} }
