package child

import "os/exec"

// A console sends Ctrl-C to all of its processes, and no process can send it to another.

func ownGroup(*exec.Cmd) {}

func inForeground() bool { return true }
