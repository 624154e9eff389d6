package child

import (
	"os"
	"strconv"
	"strings"
)

// ParentID tells the parent process from any other. In a container, every job's Terraform may have the same process ID,
// so on Linux the time of its start and the machine's are part of it.
func ParentID() string {
	id := strconv.Itoa(os.Getppid())
	stat, _ := os.ReadFile("/proc/" + id + "/stat")
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	const startTime = 19
	if fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:])); len(fields) > startTime {
		id += " " + fields[startTime]
	}
	return strings.TrimSpace(id + " " + string(boot))
}
