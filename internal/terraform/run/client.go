package run

import (
	"context"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/hooktrail/hooktrail/internal/terraform/run/child"
	"github.com/hooktrail/hooktrail/internal/terraform/run/configuration"
	"github.com/hooktrail/hooktrail/internal/terraform/summary"
	"github.com/hooktrail/hooktrail/record"
)

// client is the Terraform that a filter serves. This process has its environment and working directory.
type client struct {
	// program is "" if it is not known.
	program string
	line    commandLine
	modules func() configuration.Modules
	// addresses holds the addresses in state by the namespace and name of their objects.
	addresses func() map[[2]string][]string
}

// newClient reads the configuration and the state only when they are needed, and once.
func newClient(program string, line commandLine, isOpenTofu bool) *client {
	c := &client{program: program, line: line}
	c.modules = sync.OnceValue(func() configuration.Modules { return configuration.Read(".", isOpenTofu) })
	c.addresses = sync.OnceValue(func() map[[2]string][]string {
		addresses := map[[2]string][]string{}
		for _, instance := range summary.Instances(c.pullState()) {
			object := [2]string{instance.Object.Namespace, instance.Object.Name}
			addresses[object] = append(addresses[object], instance.Address)
		}
		return addresses
	})
	return c
}

// ignoreChanges returns the paths that ignore_changes lists for the resource that manages an object.
func (c *client) ignoreChanges(resourceType string, object record.Subject) []cty.Path {
	return c.modules().IgnoreChanges(resourceType, object.Name, func() []string { return c.addresses()[[2]string{object.Namespace, object.Name}] })
}

// pullTimeout keeps a backend that does not answer from holding up the refresh.
const pullTimeout = time.Minute

// pullState returns the state file, or nil. Pulling it starts no provider, and takes no lock.
func (c *client) pullState() []byte {
	if !child.IsTerraform(c.program) {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), pullTimeout)
	defer cancel()
	pull := exec.CommandContext(ctx, c.program, "state", "pull")
	// Flags such as -input=false are often set for every command, and this one refuses them.
	pull.Env = append(os.Environ(), "TF_CLI_ARGS=")
	text, _ := pull.Output() // Without it, resources go by their types and names alone.
	return text
}
