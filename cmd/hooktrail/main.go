// Command hooktrail records what admission webhooks inject into Kubernetes
// objects, and keeps those injections out of Terraform's plans.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hooktrail/hooktrail/internal/terraform/install"
	"github.com/hooktrail/hooktrail/internal/terraform/run"
)

// version is set by the linker in release builds.
var version = "dev"

// exitStatus ends the program with that status and no message.
type exitStatus int //nolint:errname // It carries a status, which need not be a failure.

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	if install.TypeOfProgram(filepath.Base(os.Args[0])) != "" {
		tuneCollectorForRelay()
		run.Serve(os.Args[0])
		return
	}
	err := newRootCommand(os.Args).Execute()
	if status, silent := errors.AsType[exitStatus](err); silent {
		os.Exit(int(status))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "hooktrail:", err)
		os.Exit(1)
	}
}
