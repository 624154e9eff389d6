package child

import (
	"os/exec"
	"syscall"
)

func onParentDeath(cmd *exec.Cmd, signal syscall.Signal) { attributes(cmd).Pdeathsig = signal }
