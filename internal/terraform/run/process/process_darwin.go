package process

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

func peerID(socket uintptr) (int, error) {
	return unix.GetsockoptInt(int(socket), unix.SOL_LOCAL, unix.LOCAL_PEERPID)
}

// Inspect describes a process.
func Inspect(pid int) (Process, error) {
	// The answer holds the number of arguments, the program's path, padding, the arguments, the environment and an empty string.
	answer, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil {
		return Process{}, err
	}
	const countSize = 4
	if len(answer) < countSize {
		return Process{}, errors.New("the system withholds its arguments")
	}
	count := int(binary.NativeEndian.Uint32(answer))
	program, afterPath, _ := strings.Cut(string(answer[countSize:]), "\x00")
	texts := strings.Split(strings.TrimLeft(afterPath, "\x00"), "\x00")
	if len(texts) <= count || texts[count] == "" {
		return Process{}, errors.New("the system withholds its environment")
	}
	args, env := texts[:count], texts[count:]
	if end := slices.Index(env, ""); end >= 0 {
		env = env[:end]
	}
	dir, err := workingDirectory(pid)
	return Process{Program: program, Args: args, Env: env, Dir: dir}, err
}

// workingDirectory makes the call behind proc_pidinfo(3), which Go cannot link to without cgo.
// The numbers and the layout are those of sys/proc_info.h.
func workingDirectory(pid int) (string, error) {
	const callPIDInfo, vnodePathInfo = 2, 9
	var paths struct {
		Current, Root struct {
			Vnode [152]byte
			Path  [1024]byte
		}
	}
	_, _, errno := unix.Syscall6(unix.SYS_PROC_INFO, callPIDInfo, uintptr(pid), vnodePathInfo, 0, uintptr(unsafe.Pointer(&paths)), unsafe.Sizeof(paths))
	if errno != 0 {
		return "", errno
	}
	return unix.ByteSliceToString(paths.Current.Path[:]), nil
}
