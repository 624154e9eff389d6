//go:build unix

package process

import "golang.org/x/sys/unix"

// IsRunning reports whether a process exists.
func IsRunning(pid int) bool { return unix.Kill(pid, 0) == nil }
