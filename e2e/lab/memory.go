package lab

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// PeakResident returns the most memory, in MB, that the process has held so far. It needs Linux.
func (p *Process) PeakResident() (float64, error) {
	return megabytes(fmt.Sprintf("/proc/%d/status", p.PID()), "VmHWM")
}

// PeakMemory runs a command, and returns the most memory, in MB, that it and its descendants held together.
// A page that several processes share is divided among them. It samples, and needs Linux.
func PeakMemory(cmd *exec.Cmd) (float64, error) {
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	var peak float64
	for {
		select {
		case err := <-ended:
			if err == nil && peak == 0 {
				err = errors.New("no sample of memory could be read from /proc")
			}
			return peak, err
		case <-time.After(10 * time.Millisecond):
			peak = max(peak, familyMemory(strconv.Itoa(cmd.Process.Pid)))
		}
	}
}

// familyMemory ignores errors, since a process may end at any moment.
func familyMemory(root string) (sum float64) {
	children := map[string][]string{}
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		// The program's name, in parentheses, is followed by the state and the parent.
		text, _ := os.ReadFile(file)
		if fields := strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:])); len(fields) > 1 {
			children[fields[1]] = append(children[fields[1]], filepath.Base(filepath.Dir(file)))
		}
	}
	for family := []string{root}; len(family) > 0; family = append(family[1:], children[family[0]]...) {
		size, _ := megabytes("/proc/"+family[0]+"/smaps_rollup", "Pss")
		sum += size
	}
	return sum
}

func megabytes(file, field string) (float64, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return 0, err
	}
	_, rest, _ := strings.Cut(string(text), "\n"+field+":")
	var kibibytes float64
	_, err = fmt.Sscan(rest, &kibibytes)
	return kibibytes * 1024 / 1e6, err
}
