package process

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func peerID(socket uintptr) (int, error) {
	credentials, err := unix.GetsockoptUcred(int(socket), unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, err
	}
	return int(credentials.Pid), nil
}

// Inspect describes a process. It fails for one that sees other files or another network than this
// process does, because a path or a host name in its environment could mean something else here.
func Inspect(pid int) (Process, error) {
	folder := filepath.Join("/proc", strconv.Itoa(pid))
	for _, link := range []string{"root", "ns/mnt", "ns/net"} {
		// A kernel without namespaces lacks these links for both processes. Other failures show below.
		theirs, _ := os.Readlink(filepath.Join(folder, link))
		if ours, _ := os.Readlink(filepath.Join("/proc/self", link)); theirs != "" && theirs != ours {
			return Process{}, errors.New("it runs in a sandbox with other files or another network")
		}
	}
	args, argsErr := readStrings(filepath.Join(folder, "cmdline"))
	env, envErr := readStrings(filepath.Join(folder, "environ"))
	dir, dirErr := os.Readlink(filepath.Join(folder, "cwd"))
	program, _ := os.Readlink(filepath.Join(folder, "exe")) // Whatever keeps this from being read does so for the directory too.
	return Process{Program: program, Args: args, Env: env, Dir: dir}, errors.Join(argsErr, envErr, dirErr)
}

// readStrings reads a file of strings that each end in a zero byte.
func readStrings(name string) ([]string, error) {
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	if len(text) == 0 {
		return nil, errors.New(name + " is empty")
	}
	return strings.Split(strings.TrimSuffix(string(text), "\x00"), "\x00"), nil
}
