package lab

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// tetherScript becomes the program, keeping its process id, and leaves a watcher that kills it if its parent dies.
const tetherScript = `#!/bin/sh
while kill -0 $$; do
  kill -0 $PPID || kill -KILL $$
  sleep 1
done >/dev/null 2>&1 &
exec '%s' "$@"
`

// tether returns a stand-in for a program that cannot outlive this process. A test that panics or times out runs no
// clean-up, and would otherwise leave a control plane running.
func (c *Cluster) tether(program string) (string, error) {
	dir, err := os.MkdirTemp(c.Dir, "tether-")
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, filepath.Base(program))
	// A child forked while the script is open for writing would make it "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return path, os.WriteFile(path, fmt.Appendf(nil, tetherScript, strings.ReplaceAll(program, "'", `'\''`)), 0o700)
}
