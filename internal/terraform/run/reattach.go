package run

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"os"
	"slices"

	"github.com/hashicorp/go-plugin"
	"golang.org/x/mod/semver"

	"github.com/hooktrail/hooktrail/internal/terraform/install"
)

// reattachVariable names the providers that Terraform finds running and does not start.
const reattachVariable = "TF_REATTACH_PROVIDERS"

// outerVariable holds what [reattachVariable] was before a run added its relays.
const outerVariable = "HOOKTRAIL_OUTER_REATTACH"

// usersReattached returns the value of [reattachVariable] without the relays of any run.
func usersReattached() string {
	if original, isInRun := os.LookupEnv(outerVariable); isInRun {
		return original
	}
	return os.Getenv(reattachVariable)
}

// running is one provider in [reattachVariable].
type running struct {
	Protocol        plugin.Protocol
	ProtocolVersion int
	Pid             int
	// Test keeps Terraform from killing the process.
	Test bool
	Addr struct{ Network, String string }
}

// runningProviders returns the providers that the user has started, by address.
func runningProviders() (map[string]running, error) {
	providers := map[string]running{}
	if err := json.Unmarshal([]byte(cmp.Or(usersReattached(), "{}")), &providers); err != nil {
		return nil, fmt.Errorf("reading %s: %w", reattachVariable, err)
	}
	return providers, nil
}

func (p running) reattachConfig() (*plugin.ReattachConfig, error) {
	var addr net.Addr = &net.UnixAddr{Net: p.Addr.Network, Name: p.Addr.String}
	if p.Addr.Network == "tcp" {
		var err error
		if addr, err = net.ResolveTCPAddr("tcp", p.Addr.String); err != nil {
			return nil, fmt.Errorf("reading %s: %w", reattachVariable, err)
		}
	}
	return &plugin.ReattachConfig{Protocol: p.Protocol, ProtocolVersion: p.protocolVersion(), Addr: addr, Pid: p.Pid, Test: true}, nil
}

func (p running) protocolVersion() int { return cmp.Or(p.ProtocolVersion, 5) }

// reattach has the dispatcher stand in for each Kubernetes or Helm provider that
// Terraform would use, and returns the variables that tell Terraform so.
func (r *run) reattach(ctx context.Context, d *dispatcher) ([]string, error) {
	providers, err := runningProviders()
	if err != nil {
		return nil, err
	}
	protocols := r.protocols(providers)
	if len(protocols) == 0 {
		return nil, nil
	}
	for _, address := range slices.Sorted(maps.Keys(protocols)) {
		entry := running{Protocol: plugin.ProtocolGRPC, ProtocolVersion: protocols[address], Pid: os.Getpid(), Test: true}
		entry.Addr.Network = "unix"
		if entry.Addr.String, err = d.listen(ctx, address, protocols[address]); err != nil {
			return nil, err
		}
		providers[address] = entry
	}
	text, err := json.Marshal(providers)
	return []string{reattachVariable + "=" + string(text), outerVariable + "=" + usersReattached()}, err
}

// protocols returns the protocol version of each Kubernetes or Helm provider by its address.
// One that is running already takes the place of the installed ones of its type.
func (r *run) protocols(providers map[string]running) map[string]int {
	protocols, isRunning := map[string]int{}, map[install.Type]bool{}
	for address, p := range providers {
		if t := install.TypeOf(address); t != "" {
			protocols[address], isRunning[t] = p.protocolVersion(), true
		}
	}

	// Terraform explains best what is wrong with a provider that is left to it. Another command may well run it elsewhere.
	messages := io.Discard
	if r.isTerraform {
		messages = r.Messages
	}
	locked, err := install.Locked(r.line.dir)
	if err != nil {
		fmt.Fprintf(messages, "hooktrail: not filtering: %v\n", err)
	}
	for _, p := range locked {
		if isRunning[install.TypeOf(p.Address)] {
			continue
		}
		if protocol, err := protocolOf(p, r.line.dir); err != nil {
			fmt.Fprintf(messages, "hooktrail: not filtering: %v\n", err)
		} else {
			protocols[p.Address] = protocol
		}
	}
	return protocols
}

// protocolOf returns the protocol version of the provider that is installed in a working directory.
// A copy under another address may number its releases differently, so that is started to find out.
func protocolOf(p install.Provider, dir string) (int, error) {
	switch {
	case !p.IsInstalled(dir):
		return 0, fmt.Errorf("%s is not installed", p)
	case !install.IsOriginal(p.Address):
		executable, err := p.Executable(dir)
		if err != nil {
			return 0, err
		}
		return stockUpstream(executable, p.Version, os.Environ()).Protocol()
	case semver.Compare(semver.Major("v"+p.Version), "v3") < 0:
		return 5, nil
	}
	return 6, nil
}
