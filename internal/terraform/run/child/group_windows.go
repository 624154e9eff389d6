package child

import (
	"os"
	"os/exec"
)

// A console sends Ctrl-C to all of its processes, and no process can send it to another.

func ownGroup(*exec.Cmd) {}

func signalGroup(*os.Process, os.Signal) {}

func inForeground() bool { return true }
