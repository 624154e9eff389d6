//go:build !linux

package child

import (
	"os/exec"
	"syscall"
)

// Only Linux has a parent-death signal.
func onParentDeath(*exec.Cmd, syscall.Signal) {}
