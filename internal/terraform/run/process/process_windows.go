package process

import (
	"errors"
	"strings"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"
)

func peerID(socket uintptr) (int, error) {
	// This is SIO_AF_UNIX_GETPEERPID of afunix.h.
	const getPeerPID = windows.IOC_OUT | windows.IOC_VENDOR | 256
	var pid, size uint32
	err := windows.WSAIoctl(windows.Handle(socket), getPeerPID, nil, 0, (*byte)(unsafe.Pointer(&pid)), uint32(unsafe.Sizeof(pid)), &size, nil, 0)
	return int(pid), err
}

// IsRunning reports whether a process exists.
func IsRunning(pid int) bool {
	handle, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return false
	}
	defer windows.CloseHandle(handle)
	event, _ := windows.WaitForSingleObject(handle, 0)
	return event == uint32(windows.WAIT_TIMEOUT)
}

// Inspect describes a process, from the parameters that Windows keeps in its memory.
func Inspect(pid int) (Process, error) {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_INFORMATION|windows.PROCESS_VM_READ, false, uint32(pid))
	if err != nil {
		return Process{}, err
	}
	defer windows.CloseHandle(handle)
	var is32Bit bool
	if err = windows.IsWow64Process(handle, &is32Bit); err != nil || is32Bit {
		return Process{}, errors.Join(err, errors.New("it is not a 64-bit program"))
	}

	// The other process's addresses are kept as numbers, since they would be invalid as Go pointers.
	m := memory{handle: handle}
	var info [unsafe.Sizeof(windows.PROCESS_BASIC_INFORMATION{}) / wordSize]uintptr
	if err = windows.NtQueryInformationProcess(handle, windows.ProcessBasicInformation, unsafe.Pointer(&info), uint32(unsafe.Sizeof(info)), nil); err != nil {
		return Process{}, err
	}
	peb := info[unsafe.Offsetof(windows.PROCESS_BASIC_INFORMATION{}.PebBaseAddress)/wordSize]
	parameters := m.word(peb + unsafe.Offsetof(windows.PEB{}.ProcessParameters))
	var layout windows.RTL_USER_PROCESS_PARAMETERS
	dir := m.unicodeString(parameters + unsafe.Offsetof(layout.CurrentDirectory))
	program := m.unicodeString(parameters + unsafe.Offsetof(layout.ImagePathName))
	commandLine := m.unicodeString(parameters + unsafe.Offsetof(layout.CommandLine))
	block := m.text(m.word(parameters+unsafe.Offsetof(layout.Environment)), m.word(parameters+unsafe.Offsetof(layout.EnvironmentSize)))
	if m.err != nil {
		return Process{}, m.err
	}
	variables, _, _ := strings.Cut(block, "\x00\x00")
	args, err := windows.DecomposeCommandLine(commandLine)
	return Process{Program: program, Args: args, Env: strings.Split(variables, "\x00"), Dir: dir}, err
}

const wordSize = unsafe.Sizeof(uintptr(0))

// memory reads another process's memory. After the first error, every read gives zeros.
type memory struct {
	handle windows.Handle
	err    error
}

func (m *memory) read(address uintptr, into unsafe.Pointer, size uintptr) {
	if m.err == nil {
		m.err = windows.ReadProcessMemory(m.handle, address, (*byte)(into), size, nil)
	}
}

func (m *memory) word(address uintptr) (word uintptr) {
	m.read(address, unsafe.Pointer(&word), wordSize)
	return word
}

// text reads size bytes of UTF-16.
func (m *memory) text(address, size uintptr) string {
	units := make([]uint16, size/2+1)
	m.read(address, unsafe.Pointer(&units[0]), size)
	return string(utf16.Decode(units[:size/2]))
}

// unicodeString reads a UNICODE_STRING, which starts with its size in 16 bits.
func (m *memory) unicodeString(address uintptr) string {
	return m.text(m.word(address+unsafe.Offsetof(windows.NTUnicodeString{}.Buffer)), m.word(address)&0xffff)
}
