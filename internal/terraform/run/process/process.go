// Package process finds out which process has connected to a socket, and how that process was started.
package process

import (
	"errors"
	"fmt"
	"net"
	"os"
)

// Process is a running program.
type Process struct {
	// Program is the path of the executable file.
	Program string
	// Args starts with the program's name.
	Args []string
	// Env is the environment that the program was started with.
	Env []string
	// Dir is the working directory that the program has now.
	Dir string
}

// PeerID returns the ID of the process at the other end of a connection.
func PeerID(conn *net.UnixConn) (int, error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	var pid int
	var failure error
	if err = raw.Control(func(socket uintptr) { pid, failure = peerID(socket) }); err != nil || failure != nil {
		return 0, errors.Join(err, failure)
	}
	// Linux gives 0 for a process in another container, and some sandboxes give the caller's own ID.
	if pid <= 0 || pid == os.Getpid() {
		return 0, fmt.Errorf("the system names process %d as the one that connected", pid)
	}
	return pid, nil
}
