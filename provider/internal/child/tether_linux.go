package child

import (
	"os/exec"
	"syscall"
)

// Tether makes the command end when this process is killed.
func Tether(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
